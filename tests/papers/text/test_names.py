import pytest

from papers.text.folding import fold
from papers.text.names import compatible, parse_authors, parse_name


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("Ann Lee, Bo Wu and Cy Ng", "Ann Lee|Bo Wu|Cy Ng"),
        ("Ann Lee, and Bo Wu & Cy Ng; Di Xu \\& Ed Ho", "Ann Lee|Bo Wu|Cy Ng|Di Xu|Ed Ho"),
        ("Ann Lee, Bo Wu, et al.", "Ann Lee|Bo Wu"),
        ("Ann Lee et al", "Ann Lee"),
        ("Ann Lee (MIT (CSAIL), USA and UK), Bo\n  Wu", "Ann Lee|Bo Wu"),
        ("Ann Lee (1), Bo Wu (1 and 2) ((1) MIT, (2) ETH)", "Ann Lee|Bo Wu"),
        ("Ann Lee (MIT, Bo Wu", "Ann Lee|Bo Wu"),
        ("Ann Lee (Theory Group), Bo Wu", "Ann Lee|Bo Wu"),
        ("ZED Collaboration: Ann Lee", "ZED Collaboration|Ann Lee"),
        ("Ann Lee, for the ZED Collaboration", "Ann Lee|ZED Collaboration"),
        ("Ann Lee on behalf of the ZED Collaboration", "Ann Lee|ZED Collaboration"),
        ("Ann Lee (the ZED Collaboration)", "Ann Lee|ZED Collaboration"),
        (
            "Ann Lee (ZED Collaboration), Bo Wu (ZED Collaboration)",
            "Ann Lee|ZED Collaboration|Bo Wu",
        ),
        ("Ann Lee and the ZED Collaboration", "Ann Lee|ZED Collaboration"),
        ("The ZED and YAK Collaborations", "The ZED and YAK Collaborations"),
        ("Cy Ng Jr, Bo Wu IV, Al Ho, Jr., Di Xu", "Cy Ng Jr|Bo Wu IV|Al Ho Jr.|Di Xu"),
        (" ZED Collaboration, Ann Lee (MIT),  Plato", "ZED Collaboration|Ann Lee|Plato"),
        ("Wei (Ann) Lee, Bo Wu", "Wei Lee|Bo Wu"),
        ("Bo Wu,  Wei (Ann),  Lee, Cy Ng", "Bo Wu|Wei Lee|Cy Ng"),
        (r"J\"org Erd\H{o}s, Fran\c{c}ois Mart\'{\i}n", "Jörg Erdős|François Martín"),
        (r"{\L}ukasz Pe\~na, J.~R. L{é}ger, A.Lee", "Łukasz Peña|J. R. Léger|A. Lee"),
        (r"Ann Lee$^{1,2}$, Bo Wu*", "Ann Lee|Bo Wu"),
        ("Ann Lee, with an appendix by Bo Wu", "Ann Lee|Bo Wu"),
        ("Sandy Anderson, Y. Wang, Y. Wang", "Sandy Anderson|Y. Wang|Y. Wang"),
        (" , : . ", ""),
    ],
)
def test_an_author_string_is_split_into_names(source, names):
    assert "|".join(name.display for name in parse_authors(source)) == names


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ("Jo van der Berg", ("Jo", "van der Berg", "")),
        ("van der Berg, Jo", ("Jo", "van der Berg", "")),
        ("Van Nguyen", ("Van", "Nguyen", "")),
        ("Plato", ("", "Plato", "")),
        ("Cy Ng, Jr.", ("Cy", "Ng", "Jr.")),
        ("and Ann B. Lee (MIT)", ("Ann B.", "Lee", "")),
    ],
)
def test_a_name_has_given_names_a_family_name_and_a_suffix(source, parts):
    name = parse_name(source)
    assert (name.given, name.family, name.suffix) == parts
    assert not name.is_group


def test_a_group_has_one_page_however_it_is_introduced():
    names = [parse_name(f"{lead}ZED Collaboration") for lead in ("", "The ", "the ", "for the ")]
    assert {(name.slug, name.is_group) for name in names} == {("zed-collaboration", True)}


def test_a_collaboration_of_three_thousand_is_read_whole():
    people = [f'A. M\\"uller-{n}' for n in range(3000)]
    names = parse_authors("ZED Collaboration: " + ", ".join(f"{p} (1 and 2)" for p in people))
    assert [name.display for name in names[1:]] == [f"A. Müller-{n}" for n in range(3000)]


@pytest.mark.parametrize(
    ("spellings", "slug"),
    [
        (["Łukasz Erdős", r"\L{}ukasz Erd\H{o}s", "lukasz erdos"], "lukasz-erdos"),
        (["Søren Weiß", "Soren Weiss"], "soren-weiss"),
        (["Đặng Yıldız", "Dang Yildiz"], "dang-yildiz"),
        (["İpek O’Neil", "Ipek O'Neil"], "ipek-oneil"),
        (["J.R. Smith", "J. R. Smith"], "j-r-smith"),
        (['Wei "Ann" Lee', "Wei Lee"], "wei-lee"),
        (["王小明"], "王小明"),
        (["Андрей Попов"], "андрей-попов"),
        (["किरण शर्मा"], "किरण-शर्मा"),
        (["김민수"], "김민수"),
    ],
)
def test_spellings_of_a_name_share_a_slug_in_its_own_script(spellings, slug):
    assert {parse_name(spelling).slug for spelling in spellings} == {slug}


def test_long_names_that_begin_alike_keep_their_own_slugs():
    first, second = (parse_name("A" * 120 + ending).slug for ending in (" Lee", " Wu"))
    assert first != second
    assert len(first) == 100


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("J. R. Smith", "John Smith", True),
        ("JR Smith", "John Robert Smith", True),
        ("J.-P. Sérre", "Jean-Pierre Serre", True),
        ("Xiao-Ming Li", "Xiaoming Li", True),
        ("W. Wang", "Wei-Jie Wang", True),
        ("Wei Wang", "Wei-Jie Wang", False),
        ("Jane Smith", "John Smith", False),
        ("J. R. Smith", "J. T. Smith", False),
        ("J. Smith", "J. Smyth", False),
        ("Smith", "John Smith", False),
        ("John Smith Jr.", "John Smith Sr.", False),
    ],
)
def test_names_are_compatible_up_to_initials(a, b, expected):
    assert compatible(parse_name(a), parse_name(b)) is expected
    assert compatible(parse_name(b), parse_name(a)) is expected


def test_folding_drops_case_and_accents_but_not_letters():
    assert fold("Čech’s ÉTALE Ωμέγα йод がか") == "cech’s etale ωμεγα йод がか"
