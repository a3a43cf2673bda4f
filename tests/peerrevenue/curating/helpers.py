from django.contrib.admin.models import LogEntry


def act(client, model, action, *rows, **data):
    """Apply one of a list's actions to some rows."""
    data |= {"action": action, "_selected_action": [row.pk for row in rows]}
    return client.post(f"/admin/papers/{model}/", data, follow=True)


def told(response):
    return " ".join(map(str, response.context["messages"]))


def logged():
    entries = LogEntry.objects.order_by("pk")
    return [(entry.object_repr, entry.get_change_message()) for entry in entries]
