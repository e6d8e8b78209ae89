from records.models import Translation


def html(title, main="", *links, head=""):
    menu = "".join(f'<a href="{link}">Menuword</a>' for link in links)
    main = main or f"<p>All about the {title.lower()}, in a sentence.</p>"
    return f'<html lang="en"><title>{title}</title>{head}<nav>{menu}</nav><main><h1>{title}</h1>{main}</main>'


def moved(to):
    return 301, {"Location": to}, ""


def sitemap(*addresses, kind="url"):
    top = "urlset" if kind == "url" else "sitemapindex"
    return f"<{top}>{''.join(f'<{kind}><loc>{address}</loc></{kind}>' for address in addresses)}</{top}>"


def origins(site):
    return sorted(text.origin.removeprefix(site.url) for text in Translation.objects.documents())


PATHS = ["/", "/boat/", "/net/", "/shed/", "/tide/"]
SITE = {"/": html("Harbour", "", *PATHS), **{path: html(path.strip("/").title()) for path in PATHS[1:]}}
