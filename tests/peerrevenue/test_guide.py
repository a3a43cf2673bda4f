from tests.pages import attributes, links, text_of


def test_a_visitor_is_led_to_how_it_works_and_each_of_its_links_answers(db, client):
    page = client.get(links(client.get("/"), "How it works")[0])
    addresses = attributes(page, "main a", "href")
    assert "/market/how-it-works/" in addresses
    assert {client.get(address, follow=True).status_code for address in addresses} == {200}


def test_a_reader_who_wants_just_the_papers_hears_nothing_of_the_market(client, user):
    client.force_login(user)
    assert "play money" in text_of(client.get("/how-it-works/"))
    user.just_the_papers = True
    user.save()
    assert "play money" not in text_of(client.get("/how-it-works/"))
