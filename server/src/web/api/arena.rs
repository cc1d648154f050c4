use super::openapi::Table;

pub fn routes(table: Table) -> Table {
    table
}
