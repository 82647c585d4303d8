import pytest

from support.command_line import CommandLine


@pytest.fixture
def fresh(binary, tmp_path):
    """The program, with no owner running yet."""
    (tmp_path / "work").mkdir()
    program = CommandLine(binary, tmp_path / "home", tmp_path / "work")
    yield program
    program.close_all()


@pytest.fixture(scope="module")
def dock(binary, tmp_path_factory):
    """The program, with an owner that the module's tests share."""
    program = CommandLine(binary, tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work"))
    yield program
    program.close_all()
