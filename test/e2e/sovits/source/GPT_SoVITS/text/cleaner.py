def clean_text(text: str, language: str, version: str) -> tuple[list[str], None, str]:
    assert (language, version) == ("en", "v2")
    return [letter for letter in text if letter.isalpha()], None, text
