"""A link as a QR code."""

from io import BytesIO

from rejection_lab.model.cache import shared

# What the largest QR code holds.
MOST_BYTES = 2953


@shared
def qr_code(link: str) -> bytes:
    """An SVG image. The least error correction gives the largest squares, which carry furthest."""
    import segno  # slow to load, and most visits make no QR code

    image = BytesIO()
    code = segno.make_qr(link, error="L")
    code.save(image, kind="svg", light="white", omitsize=True)
    return image.getvalue()
