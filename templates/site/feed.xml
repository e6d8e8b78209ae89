<?xml version="1.0" encoding="utf-8"?>{% load pages %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.lang }}">
  <id>{{ home }}</id>
  <title>{{ site.name }}</title>
  {% if site.profile.subtitle %}<subtitle>{{ site.profile.subtitle }}</subtitle>{% endif %}
  <author><name>{{ site.name }}</name></author>
  <link href="{{ home }}"/>
  <link rel="self" href="{{ home }}feed.xml"/>
  <updated>{{ updated.isoformat }}</updated>
  {% for text, id, url, published in entries %}
  <entry xml:lang="{{ text.lang }}" xml:base="{{ url }}">
    <id>{{ id }}</id>
    <title>{{ text.heading }}</title>
    <link href="{{ url }}"/>
    <published>{{ published.isoformat }}</published>
    <updated>{{ text.updated.isoformat }}</updated>
    {% for tag in text.tags|subjects %}<category term="{{ tag }}"/>{% endfor %}
    <summary>{{ text|teaser }}</summary>
    <content type="html">{% filter force_escape %}<div {% written_in text.lang %}>{{ text.body|rendered }}</div>{% endfilter %}</content>
  </entry>
  {% endfor %}
</feed>
