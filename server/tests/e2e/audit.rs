//! What the audit log keeps.

use serde_json::json;

use crate::support::panel::Panel;

#[tokio::test]
async fn a_change_that_its_handler_denies_is_not_kept_as_a_change() {
    let panel = Panel::alone().await;
    let viewer = panel.account("viewer").await;
    viewer.post("/api/accounts/1/password", json!({})).await.error(403, "forbidden");
    let kept = sqlx::query_as("SELECT outcome, is_change FROM audit WHERE actor = 'viewer'");
    let kept: (String, bool) = kept.fetch_one(&panel.database().await).await.unwrap();
    assert_eq!(kept, ("denied".to_owned(), false));
}

#[tokio::test]
async fn a_flood_of_reads_pushes_out_only_the_callers_own_reads() {
    let panel = Panel::alone().await;
    let viewer = panel.account("viewer").await;
    // An hour of that loop, of which the last 60,000 rows are still there.
    let flood = "INSERT INTO audit (actor, door, action, detail, is_change)
        VALUES ('viewer', 'api', 'account.password', 'viewer', TRUE);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 60000)
        INSERT INTO audit (id, actor, door, action, detail, is_change)
        SELECT 3600000 + i, 'viewer', 'api', 'get_blocks', '', FALSE FROM n";
    panel.alter(flood).await;
    viewer.post("/api/blocks", json!({ "pos1": [0, 0, 0], "pos2": [0, 0, 0], "count": 0 })).await;

    let kept = sqlx::query_as(
        "SELECT action, count(*) FROM audit WHERE actor IN ('admin', 'viewer') GROUP BY action ORDER BY action",
    );
    let kept: Vec<(String, i64)> = kept.fetch_all(&panel.database().await).await.unwrap();
    let expected = [("account.create", 1), ("account.password", 1), ("get_blocks", 50_001)];
    assert_eq!(kept, expected.map(|(action, count)| (action.to_owned(), count)));
}
