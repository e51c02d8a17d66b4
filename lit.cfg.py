"""lit's configuration for `lit corpus`. docs/lit.md lists the parameters."""
import os

lit_config.load_config(config, os.path.join(os.path.dirname(__file__), "lit.common.cfg.py"))
from clverdict_lit.corpus_format import CorpusFormat  # noqa: E402
from clverdict_lit.parameters import SetupError  # noqa: E402

setup = config.test_format.setup
try:
    config.test_format = CorpusFormat(setup, lit_config.params.get("dataset"))
except (SetupError, OSError) as error:
    lit_config.fatal(str(error))

config.name = "clverdict"
config.excludes = config.test_format.folder_names()
config.test_source_root = config.test_format.source_root
config.test_exec_root = setup.work_folder / setup.driver
