"""`warplab serve` and `check --remote`, over loopback."""

import datetime
import json
import shutil
import subprocess
import tempfile
import time
import unittest

from serving import BROKEN, LESSON, MARKUP, RACY, RIGHT, STUB, Course, Server, ask, send, verdict, wait_for

FILE, HINTS = f"lessons/{LESSON}/file", f"lessons/{LESSON}/hints"


class Served(unittest.TestCase):
    def setUp(self):
        folder = tempfile.mkdtemp(prefix="warplab-serve-")
        self.addCleanup(shutil.rmtree, folder)
        self.course = Course(folder)

    def serve(self, *words, **options):
        self.server = Server(self.course, *words, **options)
        self.addCleanup(self.server.stop)
        return self.server.link

    def assert_unable(self, outcome, words):
        self.assertEqual(outcome.returncode, 2, outcome)
        self.assertIn(words, outcome.stdout + outcome.stderr)


class Alone(Served):
    def test_never_overwrites_an_edit_made_elsewhere(self):
        link = self.serve()
        self.assertRegex(self.server.first_line, r'^\{"format": 1, "link": "http://127\.0\.0\.1:\d+/[0-9a-f]{40}/"\}\n$')
        first = ask(link, FILE)[1]
        self.assertEqual(first["source"], STUB)
        version = ask(link, FILE, {"source": "// mine", "version": first["version"]})[1]["version"]
        self.assertEqual(self.course.exercise.read_text(), "// mine")
        self.course.exercise.write_bytes(b"// caf\xe9")
        self.assertEqual(ask(link, FILE, {"source": "// later", "version": version})[0], 409)
        self.assertEqual(ask(link, "attempts", {"lesson": LESSON, "version": version})[0], 409)
        self.assertEqual(self.course.exercise.read_bytes(), b"// caf\xe9")

        # The editor cannot hold those bytes, so they are kept.
        self.assertEqual(ask(link, FILE, {"source": "// later", "version": ask(link, FILE)[1]["version"]})[0], 200)
        self.assertEqual([file.read_bytes() for file in (self.course.root / ".warplab/backups").iterdir()], [b"// caf\xe9"])

    def test_a_remote_check_prints_the_local_report_and_writes_no_exercise(self):
        link = self.serve()
        (self.course.folder / "rows.cuh").write_text(RACY)
        (self.course.folder / "racy.cu").write_text('#include "rows.cuh"\n')
        (self.course.folder / "right.cu").write_text(RIGHT)
        for words, status in ((["racy.cu", "--size", "3"], 1), (["right.cu"], 0)):
            local, remote = (self.course.run("check", "2", "--seed", "5", "--file", *words, *more)
                             for more in ([], ["--remote", link]))
            self.assertEqual((remote.returncode, remote.stdout), (status, local.stdout), remote.stderr)
            self.assertEqual(local.returncode, status)
        self.assertEqual(self.course.exercise.read_text(), STUB)
        self.assertFalse((self.course.root / ".warplab/progress.json").exists())
        self.assert_unable(self.course.run("check", "2", "--remote", link[:-2]), "wrong, or has been revoked")
        self.assert_unable(self.course.run("check", "2", "--remote", "nonsense"), "your whole link")
        self.course.exercise.write_text("//" * 1_000_000)
        self.assert_unable(self.course.run("check", "2", "--remote", link), "256 KiB")
        self.server.stop()
        self.assert_unable(self.course.run("check", "2", "--remote", link), "cannot reach")

    def test_says_why_it_cannot_start(self):
        self.serve()
        # 192.0.2.1 is reserved for examples, and is refused before any socket is made.
        for words, reason in ((["--listen", "192.0.2.1"], "--certificate"), (["--port", self.server.port], "--port 0"),
                              (["--port", 0], "another server"), (["--proxy", "http://localhost"], "https://"),
                              (["--port", 0, "--state", self.course.root], "new or empty"),
                              (["--certificate", self.course.exercise, "--key", self.course.exercise], "PEM")):
            outcome = self.course.run("serve", "--json", *words)
            self.assert_unable(outcome, reason)
            self.assertIn("error", json.loads(outcome.stdout))
        options = self.course.class_options({})
        for roster, reason in (("id,name\n", "no student"), ("id,name\n7,Ada\n7,Bo\n", "line 3"), ("name\nAda\n", "has no id")):
            (self.course.folder / "roster.csv").write_text(roster)
            self.assert_unable(self.course.run("serve", "--port", 0, *options), reason)

    @unittest.skipUnless(shutil.which("openssl"), "it needs openssl")
    def test_speaks_tls_and_a_client_checks_the_certificate(self):
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out own.pem "
                       "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1".split(),
                       cwd=self.course.folder, check=True, capture_output=True)
        link = self.serve("--certificate", "own.pem", "--key", "key.pem")
        self.assertTrue(link.startswith("https://127.0.0.1:"))
        self.course.exercise.write_text(BROKEN)
        self.assert_unable(self.course.run("check", "2", "--remote", link), "is not trusted")
        outcome = self.course.run("check", "2", "--json", "--remote", link, SSL_CERT_FILE=str(self.course.folder / "own.pem"))
        self.assertEqual(outcome.returncode, 1, outcome)
        self.assertEqual(json.loads(outcome.stdout)["lessons"][0]["file"], str(self.course.exercise))

    def test_behind_a_proxy_links_and_origins_are_the_proxys(self):
        self.serve()
        self.server.stop()
        port = self.server.port
        link = self.serve("--proxy", "https://course.invalid/lab/", port=port)
        self.assertRegex(link, r"^https://course\.invalid/lab/[0-9a-f]{40}/$")
        inner = link.replace("https://course.invalid/lab", f"http://127.0.0.1:{port}")
        self.assertEqual(ask(inner, HINTS, {}, Origin="https://course.invalid")[0], 200)
        self.assertEqual(ask(inner, HINTS, {}, Origin="https://other.invalid")[0], 403)


class InClass(Served):
    def serve_class(self, terms="", students=None, port=0):
        students = students or {"ada": "Ada Okafor", "../Bo": MARKUP}
        self.instructor = self.serve(*self.course.class_options(students, terms), "--jobs", "1", port=port)
        self.ada, self.bo = (self.server.links().get(id) for id in ("ada", "../Bo"))

    def test_a_wrong_or_revoked_link_gets_nowhere(self):
        self.serve_class()
        base = f"http://127.0.0.1:{self.server.port}/"
        for link in (base, base + "/", base + "0" * 40 + "/", self.ada[:-2] + "/", self.ada[:-1] + "0/"):
            for path in ("", "course", "student.js"):
                self.assertEqual(ask(link, path)[0], 403, link + path)
        ask(self.ada, FILE, {"source": "// Ada's", "version": ""})
        self.assertEqual(ask(self.bo, "revoke", {"id": "ada"})[0], 403)
        new = ask(self.instructor, "revoke", {"id": "ada"})[1]["link"]
        self.assertEqual(ask(self.ada, FILE)[0], 403)
        old, bo, instructor = self.ada, self.bo, self.instructor
        self.server.stop(kill=True)
        self.serve_class(students={"ada": "Ada Okafor"}, port=self.server.port)
        self.assertEqual([ask(link)[0] for link in (old, bo, new, instructor, base + "/")], [403, 403, 200, 200, 403])
        self.assertEqual(ask(new, FILE)[1]["source"], "// Ada's")
        self.assertEqual(self.server.state.stat().st_mode & 0o777, 0o700)

        # That roster was a mistake.
        self.server.stop()
        self.serve_class(port=self.server.port)
        self.assertEqual([ask(link)[0] for link in (old, bo, new)], [403, 200, 200])

    def test_an_assignment_that_is_broken_meanwhile_gives_nothing_away(self):
        self.serve_class()
        self.course.class_options({}, "[lesson.2]\nhidden_sizes = [[1003, 1003]]\nsecret_1003 = 1")
        error = verdict(self.ada, send(self.ada, RIGHT))["error"]
        self.assertIn("cannot read its assignment", error)
        self.assertNotIn("1003", error)

    def test_a_student_sees_only_their_own_work_and_markup_stays_text(self):
        self.course.exercise.write_text(RIGHT)
        self.serve_class()
        ask(self.ada, FILE, {"source": "// Ada's", "version": ""})
        self.assertEqual(verdict(self.ada, send(self.ada, BROKEN))["fails"], "compiles")
        self.assertEqual(ask(self.bo, FILE)[1]["source"], STUB)
        self.assertEqual(ask(self.bo, "attempts")[1]["attempts"], [])
        for path in ("attempts/1", "attempts/1/source", "attempts/1/result", "attempts/1/page"):
            self.assertEqual([ask(self.bo, path)[0], ask(self.bo, path + "?student=ada")[0],
                              ask(self.instructor, path + "?student=ada")[0]], [404, 403, 200], path)
        self.assertEqual(ask(self.bo, FILE + "?student=ada", {"source": "", "version": ""})[0], 403)
        self.assertEqual(ask(self.bo, "class")[0], 403)
        page = ask(self.ada, "attempts/1/page")[1]
        self.assertIn("&lt;img src=x", page)
        self.assertNotIn("<img", page)
        self.assertEqual(self.course.exercise.read_text(), RIGHT)

    def test_foreign_origins_stray_paths_and_bad_bodies_get_nowhere(self):
        self.serve_class()
        answer = {"lesson": LESSON, "source": BROKEN}
        for origin in ("https://other.invalid", "null", "http://127.0.0.1:1"):
            self.assertEqual(ask(self.ada, "course", Origin=origin)[0], 403)
            self.assertEqual(ask(self.ada, "attempts", answer, Origin=origin)[0], 403)
        for path in ("../warplab-server.json", "%2e%2e/links.csv", f"text/../../solutions/{LESSON}.cu", "text/..%2fsite%2fsuite.hpp",
                     "text/suite.hpp", "text/manual-commands.html", f"lessons/../solutions/{LESSON}/file", "lessons/../file",
                     f"lessons/{LESSON}/lesson.toml", "attempts/../../ada", "attempts/99999999999999", f"/{self.server.state}/links.csv"):
            self.assertEqual(ask(self.ada, path)[0], 404, path)
        for body, status in (({**answer, "lesson": f"../solutions/{LESSON}"}, 404), ({**answer, "source": "x" * 300_000}, 413),
                             ("x" * 3_000_000, 413), ("{", 400), ("[" * 100_000, 400), ({"lesson": LESSON}, 400),
                             ({**answer, "source": 7}, 400), ({**answer, "size": "many"}, 400)):
            self.assertEqual(ask(self.ada, "attempts", body)[0], status, str(body)[:60])
        self.assertEqual(ask(self.ada, FILE, {"source": "x" * 300_000, "version": ""})[0], 413)
        for header in ({"Transfer-Encoding": "chunked"}, {"Content-Encoding": "gzip"}):
            self.assertEqual(ask(self.ada, "attempts", "", **header)[0], 411)
        self.assertEqual(ask(self.ada, "course", Range="bytes=900000-,5-9")[0], 200)
        self.assertFalse((self.server.state / "students").exists())

        ask(self.bo, FILE, {"source": "// Bo's", "version": ""})
        self.assertEqual([file.parents[2] for file in self.server.state.rglob("*.cu")], [self.server.state / "students"])

    def test_solutions_withheld_hints_and_hidden_sizes_stay_away(self):
        (self.course.lesson / "lesson.md").write_text(f"# A lesson\n\n\\snippet solutions/tuned/{LESSON}.cu mirror_row\n")
        self.serve_class("hints = false\n[lesson.2]\nhidden_sizes = [[7]]")
        self.assertEqual(ask(self.ada, HINTS, {})[0], 403)
        self.assertEqual(ask(self.ada, HINTS)[1]["hints"], [])
        text = wait_for(lambda: (reply := ask(self.ada, f"text/{LESSON}.html"))[0] == 200 and reply[1])
        self.assertIn("This code is in the solutions", text)
        self.assertNotRegex(text, "__shared__|Work in two steps")

        solution, stray = self.course.root / f"solutions/{LESSON}.cu", self.course.folder / "stray.cuh"
        number = send(self.ada, f'#line 7 "{solution}"\n#include "{solution}"\n#include "{stray}"\n', own_files={str(stray): ""})
        self.assertEqual(verdict(self.ada, number)["fails"], "compiles")
        page = ask(self.ada, f"attempts/{number}/page")[1]
        self.assertIn("No such file", page)
        self.assertNotIn("mirror_row", page)
        self.assertFalse(stray.exists())

        self.assertTrue(verdict(self.ada, send(self.ada, RIGHT.replace("rows == 0", "rows == 0 || rows == 7")))["passed"])
        number = send(self.ada, RACY, size="3")
        self.assertEqual(verdict(self.ada, number)["state"], "done")
        findings = ask(self.ada, f"attempts/{number}/result")[1]["result"]["checks"]["safe"]["findings"]
        self.assertEqual({finding["suggestion"] for finding in findings}, {""})

    def test_turns_are_fair_and_a_kill_loses_no_answer(self):
        self.serve_class()
        self.assertEqual([send(self.ada, source) for source in (RIGHT, BROKEN, BROKEN)], [1, 2, 3])
        send(self.bo, BROKEN)
        status, refusal = ask(self.ada, "attempts", {"lesson": LESSON, "source": BROKEN})
        self.assertEqual(status, 429, refusal)
        self.assertEqual([ask(link, f"attempts/{number}")[1]["place"] for link, number in
                          ((self.bo, 1), (self.ada, 2), (self.ada, 3))], [1, 2, 3])
        self.server.stop(kill=True)
        self.serve_class(port=self.server.port)
        wait_for(lambda: "progress" in ask(self.ada, "attempts/1")[1])
        self.server.stop()
        self.serve_class(port=self.server.port)
        self.assertEqual([verdict(self.ada, number).get("passed") for number in (1, 2, 3)], [True, False, False])
        self.assertEqual(verdict(self.bo, 1)["fails"], "compiles")
        stuck = ask(self.instructor, "class")[1]["students"][0]["lessons"][LESSON]
        self.assertEqual((stuck["attempts"], stuck["failures_in_a_row"]), (3, 2))

        # A restart just after Ada's first turn does not give her the next one too.
        self.server.stop()
        attempts = self.server.state / "students/ada/attempts"
        ends = [*self.server.state.glob("students/*bo*/attempts/1/summary.json"), attempts / "2/summary.json"]
        for file in ends:
            file.unlink()
        self.serve_class()
        self.assertEqual([verdict(link, number)["fails"] for link, number in ((self.bo, 1), (self.ada, 2))], ["compiles"] * 2)
        self.assertLessEqual(*(file.stat().st_mtime_ns for file in ends))

        self.server.stop()
        for number in range(4, 61):
            shutil.copytree(attempts / "3", attempts / str(number))
        self.serve_class()
        status, refusal = ask(self.ada, "attempts", {"lesson": LESSON, "source": BROKEN})
        self.assertEqual(status, 429)
        self.assertIn("60 answers an hour", refusal["error"])

    def test_grade_takes_the_state_with_the_servers_times(self):
        self.serve_class()
        send(self.ada, BROKEN)
        send(self.ada, RIGHT)
        due = datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds")
        time.sleep(1.1)
        send(self.ada, BROKEN)
        send(self.bo, RIGHT, time=0)
        self.server.stop()
        self.course.class_options({"ada": "Ada Okafor", "../Bo": "Bo"}, f"due = {due}\n[late]\npercent_per_day = 50")
        outcome = self.course.run("grade", self.server.state, "--out", "marks", "--assignment", "lab.toml", "--roster", "roster.csv",
                                  "--count-unmeasured", "zero", "--json")
        students = {student["id"]: student for student in json.loads(outcome.stdout)["students"]}
        self.assertEqual({id: (student["mark"], student["days_late"]) for id, student in students.items()},
                         {"ada": (7, 0), "../Bo": (3.5, 1)})
        self.assertEqual(students["ada"]["lessons"][0]["submitted_as"], "attempt 2")
        self.assertIn("after the deadline", " ".join(students["ada"]["attention"]))


if __name__ == "__main__":
    unittest.main()
