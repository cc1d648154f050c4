use model::formatting::plain;
use model::{ResourceId, shortened, title_case};

const MAX_NAME_CHARS: usize = 100;

/// An item's name without its formatting codes. The mod fills in a placeholder such as `%1$s` as it
/// runs, so such a name is made from the id instead.
pub(super) fn readable(written: &str, id: &ResourceId) -> String {
    let name = plain(written);
    let is_placeholder = |after: &str| {
        after
            .trim_start_matches(|it: char| it.is_ascii_digit() || it == '$')
            .starts_with(['s', 'd'])
    };
    let has_placeholder = name.replace("%%", "").split('%').skip(1).any(is_placeholder);
    if !has_placeholder && name.contains(char::is_alphanumeric) {
        return shortened(name.replace("%%", "%").trim(), MAX_NAME_CHARS);
    }
    shortened(&title_case(id.as_str()), MAX_NAME_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_and_placeholders_never_show() {
        let id = "torcherino:time_torch".parse().unwrap();
        for written in ["§bTime Torch", "%1$s%2$s", "%s Torch", "§k", ""] {
            assert_eq!(readable(written, &id), "Time Torch", "{written}");
        }
        assert_eq!(readable("100%% Wool", &id), "100% Wool");
    }
}
