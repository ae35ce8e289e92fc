"""`warplab read` on the course's own texts."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
COLUMNS = 80


class Read(unittest.TestCase):
    def test_every_line_fits_and_no_drawing_is_broken_to_make_it_fit(self):
        course = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, course)
        for name in ("lessons", "exercises", "solutions", "profiles"):
            (course / name).symlink_to(SOURCE / name)
        # `verify` has run the examples already. Counts that are out of date are not used.
        if (SOURCE / ".warplab/figures").is_dir():
            shutil.copytree(SOURCE / ".warplab/figures", course / ".warplab/figures")
        texts = {text.parent.name: text for text in SOURCE.glob("lessons/*/lesson.md")}
        for name, text in sorted({"intro": SOURCE / "lessons/introduction.md", **texts}.items()):
            with self.subTest(name):
                shown = subprocess.check_output([os.environ["WARPLAB_PROGRAM"], "read", name, "--answers"], text=True,
                                                env={**os.environ, "WARPLAB_COURSE": str(course)})
                self.assertEqual([line for line in shown.splitlines() if len(line) > COLUMNS], [])
                self.assertNotIn("No picture:", shown)
                for language, drawing in re.findall(r"^```(\w*)\n(.*?)^```", text.read_text(), re.S | re.M):
                    if language in ("", "text"):
                        self.assertEqual([line for line in drawing.splitlines() if line + "\n" not in shown], [])


if __name__ == "__main__":
    unittest.main()
