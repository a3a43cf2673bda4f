<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {% for path, day in pages %}<url><loc>{{ site_url }}{{ path }}</loc>{% if day %}<lastmod>{{ day }}</lastmod>{% endif %}</url>
  {% endfor %}
</urlset>
