from tests.commands import ROOT


def test_no_line_of_a_template_is_over_200_characters():
    templates = [path for path in (ROOT / "templates").rglob("*") if path.is_file()]
    too_long = [t for t in templates if any(len(line) > 200 for line in t.read_text().split("\n"))]
    assert templates
    assert too_long == []
