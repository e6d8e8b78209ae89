"""The least PDF and Word files that hold some text."""

import io
import zipfile

PLAIN, BOLD, HEADING = "/Plain 9 Tf", "/Bold 10 Tf", "/Bold 14 Tf"


def drawn_pdf(*pages, trailer=""):
    """Each page lists (x, y from the top, text, the operators that set its font)."""
    fonts = (
        f"<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for name in ("Helvetica", "Helvetica-Bold")
    )
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", *fonts]
    for placed in pages:
        stream = "\n".join(
            f"BT 0 Tc {font} {x} {842 - y} Td <{text.encode('cp1252').hex()}> Tj ET" for x, y, text, font in placed
        )
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</Plain 3 0 R/Bold 4 0 R>>>>>>"
        )
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}{table}{end}".encode()


def paragraph(text, look=""):
    cells = "<w:tab/>".join(f'<w:t xml:space="preserve">{cell}</w:t>' for cell in text.split("\t"))
    return f"<w:p><w:r><w:rPr>{look}</w:rPr>{cells}</w:r></w:p>"


def word_file(body, header=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/header1.xml", f"<w:hdr {space}>{header}</w:hdr>")
    return file.getvalue()
