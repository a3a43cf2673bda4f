"""Reading a page as a person would, and sending its forms as a browser would."""

import csv
import io
import re
from html import unescape

from django.utils.html import strip_tags


def text(response):
    return " ".join(unescape(strip_tags(response.text.replace("><", "> <"))).split())


def find_form(response, button):
    """The address and hidden fields of the form whose button starts with these words."""
    for action, body in re.findall(r'(?s)method="post" action="(.*?)"(.*?)</form>', response.text):
        if re.search(f"<button[^>]*>{button}", body):
            fields = re.findall(r'name="(\w+)" value="(.*?)"', body)
            return action, {name: unescape(value) for name, value in fields}
    return None


def press(client, response, button, **options):
    return client.post(*find_form(response, button), follow=True, **options)


def csv_rows(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
