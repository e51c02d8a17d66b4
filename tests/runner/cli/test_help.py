"""Every command's --help has examples, and they are command lines that it takes."""
import re
import shlex

from harness import EndToEnd

# How CLI11 ends its complaint about a command line.
USAGE_ERROR = "Run with --help"


class Help(EndToEnd):
    def examples(self, *command: str) -> list[list[str]]:
        run = self.clverdict(*command, "--help")
        self.assertEqual(run.code, 0)
        lines = re.findall(r"^  (?!#)(.+)$", run.stdout.partition("\nExamples:\n")[2], re.M)
        return [shlex.split(line) for line in lines]

    def test_each_command_has_examples_that_parse(self) -> None:
        # With no driver and no inputs, each stops as soon as it has read its options.
        self.show_drivers()
        listed = self.clverdict("--help").stdout.partition("Subcommands:\n")[2].partition("\n\n")[0]
        commands = re.findall(r"^  (\w+)", listed, re.M)
        self.assertGreaterEqual(set(commands), {"devices", "run", "check", "explain"})
        self.assertEqual([words[1] for words in self.examples()], commands)
        for command in commands:
            examples = self.examples(command)
            self.assertTrue(examples, command)
            for words in examples:
                with self.subTest(shlex.join(words)):
                    self.assertEqual(words[:2], ["clverdict", command])
                    run = self.clverdict(*words[1:])
                    self.assertIn(run.code, (0, 2))
                    self.assertNotIn(USAGE_ERROR, run.stderr)
            self.assertIn(USAGE_ERROR, self.clverdict(command, "--no-such-option", *examples[0][2:]).stderr)
