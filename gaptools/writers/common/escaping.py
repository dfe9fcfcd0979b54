"""Escapes users' text in HTML and XML."""


def escape(text: str) -> str:
    """Escape `text` as element content. Quotes are kept, since Moodle ends an answer at the "#" of `&#x27;`."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def build_entity_table(characters: str) -> dict[int, str]:
    """Return a `str.translate` table that escapes HTML and the `characters` that a quiz syntax reserves."""
    return {ord(character): f"&#{ord(character)};" for character in characters} | {
        ord(character): escape(character) for character in "&<>"
    }
