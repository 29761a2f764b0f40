import json
from importlib.util import find_spec

import numpy as np
import pytest
import torch
from PIL import Image

from tests.conftest import need
from tests.pictures import blank_png, encoded, lighthouse
from wiki_assist.errors import ImageError, ModelError
from wiki_assist.models.backend import Backend
from wiki_assist.vision.decode import decode_image

load_encoder = Backend("cpu").load_encoder


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_becomes_white(mode):
    diagram = Image.new("RGBA", (8, 8), (0, 0, 0, 0))
    diagram.putpixel((1, 1), (0, 0, 0, 255))
    picture = decode_image(encoded(diagram.convert(mode)))
    assert (picture.getpixel((0, 0)), picture.getpixel((1, 1))) == ((255, 255, 255), (0, 0, 0))


@pytest.mark.parametrize("format", ["TIFF", "PNG"])
def test_sixteen_bit_grey_stays_grey(format):
    data = encoded(Image.fromarray(np.full((4, 4), 30000, np.uint16)), format)
    assert decode_image(data).getpixel((0, 0)) == (117, 117, 117)


def test_exif_orientation_is_applied():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert decode_image(encoded(Image.new("RGB", (400, 200)), "JPEG", exif=exif)).size == (200, 400)


def test_an_animation_gives_its_first_frame():
    first, second = (Image.new("RGB", (4, 4), colour) for colour in ("red", "blue"))
    data = encoded(first, "GIF", save_all=True, append_images=[second])
    assert decode_image(data).getpixel((0, 0)) == (255, 0, 0)


@pytest.mark.parametrize(
    ("format", "mode"), [("JPEG", "CMYK"), ("WEBP", "RGB"), ("AVIF", "RGB"), ("HEIF", "RGB")]
)
def test_other_formats_keep_their_colour(format, mode):
    data = encoded(Image.new("RGB", (16, 16), (200, 40, 40)).convert(mode), format)
    assert decode_image(data).getpixel((8, 8)) == pytest.approx((200, 40, 40), abs=6)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>', "Export it as a PNG"),
        (b"plain words", "not an image"),
        (b"", "not an image"),
        (encoded(lighthouse())[:900], "damaged"),
        (blank_png(20_000, 10_000), "megapixels"),
        (blank_png(13_000, 10_000), "megapixels"),
    ],
    ids=["svg", "text", "empty", "cut", "200MP", "130MP"],
)
def test_what_is_refused_names_the_cause(data, cause):
    with pytest.raises(ImageError, match=cause):
        decode_image(data)


def test_the_default_encoder_matches_a_picture_to_its_words(captioner):
    encoder = captioner.load_encoder()
    texts = encoder.embed_texts(["a plate of noodles", "a red and white lighthouse"])
    noodles, tower = texts @ encoder.embed_images([lighthouse()])[0]
    assert tower > noodles


def test_open_clip_loads_a_local_checkpoint(tmp_path):
    need(find_spec("open_clip"), "needs the open-clip extra")
    import open_clip

    config = {
        "embed_dim": 16,
        "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16},
        "text_cfg": {"context_length": 16, "width": 16, "heads": 2, "layers": 1},
    }
    (tmp_path / "tiny.json").write_text(json.dumps(config))
    open_clip.add_model_config(tmp_path / "tiny.json")
    model = open_clip.create_model("tiny").eval()
    torch.save(model.state_dict(), tmp_path / "tiny.pt")
    encoder = load_encoder(f"open_clip:tiny@{tmp_path / 'tiny.pt'}")
    expected = model.encode_text(open_clip.get_tokenizer("tiny")(["a mill"]), normalize=True)
    assert encoder.embed_texts(["a mill"]) == pytest.approx(expected.detach().numpy(), abs=1e-5)
    assert np.linalg.norm(encoder.embed_images([lighthouse()]), axis=1) == pytest.approx([1])
    with pytest.raises(ModelError, match="no-such-model"):
        load_encoder("open_clip:no-such-model")
