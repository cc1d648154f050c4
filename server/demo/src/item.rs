//! Stacks of items, and how Minecraft 1.21.1 spells them.

/// A stack for a chest or a player.
#[derive(Clone, Copy)]
pub struct Item {
    id: &'static str,
    count: u8,
    name: Option<&'static str>,
    enchantments: &'static [(&'static str, u8)],
    contents: &'static [Item],
}

impl Item {
    pub const fn stack(id: &'static str, count: u8) -> Self {
        Self { id, count, name: None, enchantments: &[], contents: &[] }
    }

    pub const fn one(id: &'static str) -> Self {
        Self::stack(id, 1)
    }

    pub const fn named(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    pub const fn enchanted(self, enchantments: &'static [(&'static str, u8)]) -> Self {
        Self { enchantments, ..self }
    }

    /// For a shulker box.
    pub const fn holding(self, contents: &'static [Item]) -> Self {
        Self { contents, ..self }
    }

    /// The last two arguments of `give`.
    pub fn give_arguments(&self) -> String {
        let components = self.components(|name, value| format!("{name}={value}"));
        format!("{}[{components}] {}", self.id, self.count)
    }

    /// The SNBT of its fields, without braces or a slot.
    fn fields(&self) -> String {
        let fields = format!("id:\"minecraft:{}\",count:{}", self.id, self.count);
        match self.components(|name, value| format!("\"minecraft:{name}\":{value}")) {
            none if none.is_empty() => fields,
            components => format!("{fields},components:{{{components}}}"),
        }
    }

    fn components(&self, entry: impl Fn(&str, String) -> String) -> String {
        let mut entries = Vec::from_iter(self.name.map(|it| entry("custom_name", text_snbt(it))));
        if !self.enchantments.is_empty() {
            let levels = self.enchantments.iter().map(|(id, n)| format!("\"minecraft:{id}\":{n}"));
            entries.push(entry("enchantments", format!("{{levels:{{{}}}}}", commas(levels))));
        }
        if !self.contents.is_empty() {
            let slot = |(slot, item): (usize, &Self)| {
                format!("{{slot:{slot},item:{{{}}}}}", item.fields())
            };
            let slots = commas(self.contents.iter().enumerate().map(slot));
            entries.push(entry("container", format!("[{slots}]")));
        }
        entries.join(",")
    }
}

/// The `Items` of a container that holds these in its first slots.
pub fn items_snbt(items: &[Item]) -> String {
    let slot = |(slot, item): (usize, &Item)| format!("{{Slot:{slot}b,{}}}", item.fields());
    format!("[{}]", commas(items.iter().enumerate().map(slot)))
}

/// Plain text for a name or a sign: a JSON string, inside an SNBT string.
pub fn text_snbt(text: &str) -> String {
    let quote = |text: &str| serde_json::Value::from(text).to_string();
    quote(&quote(text))
}

fn commas(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(",")
}
