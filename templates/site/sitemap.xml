<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">
{% for versions in pages %}{% for lang, url, updated in versions %}<url>
  <loc>{{ url }}</loc>{% if updated %}<lastmod>{{ updated.date.isoformat }}</lastmod>{% endif %}
  {% for other in versions %}<xhtml:link rel="alternate" hreflang="{{ other.0 }}" href="{{ other.1 }}"/>{% endfor %}
</url>
{% endfor %}{% endfor %}</urlset>
