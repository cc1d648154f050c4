//! `/api/openapi.json`.

use serde_json::Value;

use crate::support::game::Game;
use crate::support::panel::Panel;

#[tokio::test]
async fn the_document_is_whole_and_names_the_fields_that_the_routes_really_give() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    panel
        .admin()
        .post("/api/arena/runs", serde_json::json!({ "mode": "concurrent", "seats": 2 }))
        .await
        .json();
    let answer = panel.admin().get("/api/openapi.json").await;
    let document = answer.json();
    let resolve = |reference: &str| document.pointer(&reference[1..]).expect(reference);
    for rest in answer.text.split("\"$ref\":\"").skip(1) {
        resolve(rest.split('"').next().unwrap());
    }

    let mut checked = 0;
    for (path, operations) in document["paths"].as_object().unwrap() {
        let schema =
            &operations["get"]["responses"]["200"]["content"]["application/json"]["schema"];
        // These need a job, a reading or a chunk, and have tests of their own.
        if schema.is_null()
            || ["/api/jobs/{id}", "/api/snapshots/{id}/scene", "/api/map/column"].contains(&&**path)
        {
            continue;
        }
        // These refuse an unknown field, as their tools do, and have tests of their own.
        if path.starts_with("/api/crash-reports")
            || path.starts_with("/api/blueprints/")
            || path == "/api/backups"
        {
            continue;
        }
        let schema = schema["$ref"].as_str().map_or(schema, resolve);
        let id = if path.contains("/groups/") { "group-1" } else { "run-1" };
        let path = path.replace("{name}", "Alex").replace("{id}", id);
        let given = panel.admin().get(&format!("{path}?line=a")).await.json();
        let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
        assert_eq!(keys(&given), keys(&schema["properties"]), "{path}");
        checked += 1;
    }
    assert!(checked >= 24, "{checked}");

    let search = document["paths"]["/api/items"]["get"]["parameters"].as_array().unwrap();
    let names: Vec<_> = search.iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["category", "limit", "mod", "offset", "q"]);
}
