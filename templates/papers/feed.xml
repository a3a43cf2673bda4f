<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
<id>{{ site_url }}{{ page }}</id>
<title>{{ title }} · Peer Revenue</title>
<subtitle>{% if demo %}Invented papers, for a demonstration.{% else %}New papers from arXiv, typeset properly.{% endif %}</subtitle>
<link rel="self" type="application/atom+xml" href="{{ site_url }}{{ address }}"/>
<link rel="alternate" type="text/html" href="{{ site_url }}{{ page }}"/>
<updated>{{ updated.isoformat }}</updated>
<author><name>Peer Revenue</name></author>
{% for entry in entries %}{% with paper=entry.paper url=entry.paper.get_absolute_url %}<entry>
<id>{{ site_url }}{{ url }}</id>
<title>{% if paper.withdrawn %}Withdrawn: {% endif %}{{ paper.title_text|default:"Untitled" }}</title>
<link rel="alternate" type="text/html" href="{{ site_url }}{{ url }}"/>
{% if not demo %}<link rel="related" type="application/pdf" title="PDF" href="{{ paper.pdf_url }}"/>{% endif %}
<published>{{ entry.published.isoformat }}</published>
<updated>{{ entry.updated.isoformat }}</updated>
{% for name in entry.authors %}<author><name>{{ name }}</name></author>{% endfor %}
{% for code in paper.categories %}<category term="{{ code }}"/>{% endfor %}
<summary>{{ paper.abstract_text }}</summary>
<content type="html">{{ entry.html }}</content>
</entry>
{% endwith %}{% endfor %}</feed>
