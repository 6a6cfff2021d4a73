"""Pictures for tests to bring to a table."""

from io import BytesIO

from PIL import Image


def saved(image, format, **options):
    file = BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def plain(colour="red", size=(60, 40), format="PNG"):
    return saved(Image.new("RGB", size, colour), format)


def photo(size=(300, 200)):
    """Too many colours to be taken for a drawing."""
    ramp = Image.linear_gradient("L").resize(size)
    return Image.merge("RGB", (ramp, ramp.transpose(Image.Transpose.ROTATE_90).resize(size), ramp))
