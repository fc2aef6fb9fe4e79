"""Have Snakemake rebuild a conda environment when the pins change or the clone moves.

It knows an environment by its file's text alone, which only refers to the pins and the clone.
"""

from pathlib import Path

from whichway.base.atomic import write_text
from whichway.run.store import short_digest

_COPIES = Path(".snakemake", "whichway-envs")
_COMPANIONS = (".post-deploy.sh", ".*.pin.txt")  # Snakemake looks for these beside the file


def stamped(file: str, clone: Path) -> str:
    """Return a copy of an environment's file, with a comment that stands for what it refers to."""
    source = Path(file)
    text = source.read_text(encoding="utf-8")
    if "WHICHWAY_CLONE" not in text:
        return file
    pins = (clone / "envs" / "constraints.txt").read_text(encoding="utf-8")
    stamp = short_digest([pins, str(clone)])
    companions = [each for end in _COMPANIONS for each in source.parent.glob(source.stem + end)]
    texts = {each.name: each.read_text(encoding="utf-8") for each in companions}
    texts[source.name] = f"{text}\n# Pins and clone: {stamp}\n"
    folder = _COPIES.resolve() / short_digest(texts)
    for name, content in texts.items():
        if not (folder / name).exists():
            write_text(folder / name, content)
    return str(folder / source.name)
