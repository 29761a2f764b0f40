import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tests.cases import FOLDER, reading_cases
from tests.pictures import encoded, lighthouse
from wiki_assist.errors import ImageError
from wiki_assist.vision.decode import decode_image


@reading_cases("picture")
def test_what_every_viewer_shows_is_read(case):
    assert list(decode_image((FOLDER / case["picture"]).read_bytes()).size) == case["size"]


def test_half_a_jpeg_is_still_refused():
    whole = encoded(lighthouse(), "JPEG")
    assert decode_image(whole[:-2]).size == lighthouse().size
    with pytest.raises(ImageError, match="cut short"):
        decode_image(whole[: len(whole) // 2])


def test_a_grey_photo_with_a_trailer_is_whole():
    data = encoded(Image.new("RGB", (40, 20), (128, 128, 128)), "JPEG") + b"trailer"
    assert decode_image(data).size == (40, 20)


def test_decoding_in_threads_leaves_the_warnings_alone():
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(decode_image, [encoded(lighthouse())] * 40))
    assert warnings.filters == before
