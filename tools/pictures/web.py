"""The picture for docs/web.md, from those that `python -m tools.check_web` leaves in build/web."""

from PIL import Image

from tools.folders import IMAGES, ROOT

GAP = 24


def main():
    cover, phone = (
        Image.open(ROOT / f"build/web/{name}.png") for name in ("chromium-cover", "phone-upright")
    )
    picture = Image.new("RGBA", (cover.width + GAP + phone.width, phone.height))
    picture.paste(cover, (0, (phone.height - cover.height) // 2))
    picture.paste(phone, (cover.width + GAP, 0))
    (IMAGES / "web").mkdir(exist_ok=True)
    picture.save(IMAGES / "web/page.png", optimize=True)


if __name__ == "__main__":
    main()
