"""Give templates the progress of the link that a browser last asked for."""

from django import template

from accounts.identity.account_mail import describe_link

register = template.Library()
register.simple_tag(describe_link, name="mailed_link")
