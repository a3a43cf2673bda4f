import json

import pytest
from django.core.serializers.json import DjangoJSONEncoder

from accounts.watching.export import export_watches
from accounts.watching.feeds import find_feed
from papers.models import Term
from tests.accounts.watching.helpers import HTMX, ids, mute, muted, press, watch, watched
from tests.factories import MONDAY, make_paper, make_user
from tests.pages import one, papers_on, text_of

pytestmark = pytest.mark.django_db


def test_it_lists_watches_and_mutes_as_text_and_states_the_limit(reader, user):
    watch(user, "category", "cs.DC")
    watch(user, "author", "Ann <i>Lemma", initials=True)
    mute(user, "category", "cs.LG")
    page = text_of(reader.get("/watchlist/"))
    for text in ("Distributed Computing", "Ann <i>Lemma", "Machine Learning", "500 watches"):
        assert text in page


def test_watches_and_mutes_can_be_removed_even_after_their_word_is(reader, user):
    watching, muting = watch(user, "word", "torus"), mute(user, "word", "agent")
    Term.objects.get(slug="torus").delete()
    assert "no longer one of" in text_of(reader.get("/watchlist/"))
    assert reader.post(f"/watchlist/{watching.pk}/remove/").url == "/watchlist/"
    response = reader.post(f"/watchlist/mutes/{muting.pk}/remove/", headers=HTMX)
    assert "You have unmuted agent" in text_of(response)
    assert watched(user) == muted(user) == []


def test_a_scope_can_be_changed(reader, user):
    url = f"/watchlist/{watch(user, 'word', 'agent').pk}/"
    assert "not a list of" in text_of(reader.post(url, {"where": "chosen", "codes": "cs.XX"}))
    assert user.watches.get().scope == "mine"
    reader.post(url, {"where": "mine", "codes": "CS.dc, math"})
    assert user.watches.get().scope == "cs.DC+math"
    assert one(reader.get(url), "[name=codes]")["value"] == "cs.DC, math"
    reader.post(url, {"where": "all", "codes": "cs.DC, math"})
    assert user.watches.get().scope == "all"


def test_a_word_that_the_site_lacks_becomes_a_search_in_the_readers_categories(reader, user):
    press(reader, "watch", "word", "zebrafish")
    assert list(user.watches.values_list("kind", "scope")) == [("search", "mine")]


def test_a_typed_name_has_a_preview_with_and_without_initials(reader, user):
    full, initial = make_paper(authors="Ann Lemma"), make_paper(authors="A. Lemma")
    make_paper(authors="Alf Lemma")
    url = "/watchlist/author/?name=Lemma,+Ann"
    response = reader.get(url)
    assert papers_on(response) == ids(full)
    assert "A. Lemma" in text_of(response)
    assert "Alf Lemma" not in text_of(response)
    assert papers_on(reader.get(f"{url}&initials=yes")) == ids(initial, full)
    press(reader, "watch-initials", "author", "Ann Lemma")
    assert papers_on(reader.get(url)) == ids(initial, full)


def test_a_preview_explains_an_unknown_or_a_bad_name(reader):
    assert "hear of the first" in text_of(reader.get("/watchlist/author/?name=Zed+Nobody"))
    assert "not text" in text_of(reader.get("/watchlist/author/?name=a%00b"))


def test_the_export_is_plain_and_holds_no_secret(user):
    watch(user, "word", "agent")
    mute(user, "author", "Bo Quux")
    watch(make_user(), "category", "cs.DC")
    key = find_feed(user).key
    text = json.dumps(export_watches(user), cls=DjangoJSONEncoder)
    data = json.loads(text)
    assert [(w["value"], w["scope"]) for w in data["watches"]] == [("agent", "mine")]
    assert [m["name"] for m in data["mutes"]] == ["Bo Quux"]
    assert key not in text


def test_no_reader_can_see_or_change_anothers(reader, user):
    make_paper(abstract="An agent acts.")
    other = make_user()
    theirs, their_mute = watch(other, "word", "agent"), mute(other, "author", "Cy Secret")
    watch(user, "category", "math")
    assert reader.get(f"/watchlist/{theirs.pk}/").status_code == 404
    for path in (f"{theirs.pk}/", f"{theirs.pk}/remove/", f"mutes/{their_mute.pk}/remove/"):
        assert reader.post(f"/watchlist/{path}", {"where": "all"}).status_code == 404
    press(reader, "unwatch", "word", "agent")
    press(reader, "unmute", "author", "Cy Secret")
    assert papers_on(reader.get(f"/?until={MONDAY}&watch={theirs.pk}")) == []
    page = reader.get("/watchlist/").text
    assert "Cy Secret" not in page
    assert find_feed(other).key not in page
    assert (other.watches.get().scope, other.mutes.count()) == ("mine", 1)


@pytest.mark.parametrize(
    "path", ["", "fields/", "author/", "1/", "1/remove/", "mutes/1/remove/", "feed/revoke/"]
)
def test_a_visitor_is_sent_to_sign_in(client, path):
    send = client.post if path.endswith(("remove/", "revoke/")) else client.get
    assert send(f"/watchlist/{path}").url.startswith("/accounts/login/")


def test_curators_can_look_but_never_see_a_feeds_address(client, user):
    rows = [watch(user, "word", "agent"), mute(user, "word", "torus"), feed := find_feed(user)]
    client.force_login(make_user(is_staff=True, is_superuser=True))
    for row in rows:
        for path in ("?q=reader", f"{row.pk}/change/"):
            response = client.get(f"/admin/accounts/{row._meta.model_name}/{path}")
            assert user.handle in response.text
            assert feed.key not in response.text
