import pytest

from tests.evenings import do


class Party:
    """A table of ABC at which Ann plays Gero, Ben plays Bo and Cy has no sheet."""

    def __init__(self, home):
        self.table = home.new("Brawl", "abc")
        home.use(self.table)
        self.ann, self.ben, self.cy = map(self.table.add_player, ("Ann", "Ben", "Cy"))
        self.do("create Gero athletics=13 brains=10 character=7 athletics.Hunting=4 cash=90", self.ann)
        self.do("create Bo athletics=10 brains=10 character=10 cash=10", self.ben)

    def do(self, line, *seat, **flags):
        return do(self.table, line, *seat, **flags)

    def code(self, line, *seat, **flags):
        """The code of a command that must be refused and must store nothing."""
        head = self.table.head()
        with pytest.raises(ValueError) as refused:
            self.do(line, *seat, **flags)
        assert self.table.head() == head
        return refused.value.code

    def stats(self, name):
        return next(sheet.sheet.stats for sheet in self.table.view().sheets if sheet.name == name)

    def seen_by(self, seat):
        return repr(self.table.log(seat))

    def waiting_on(self, *seat):
        return [player.name for player in self.table.view(*seat).waiting_on]


@pytest.fixture
def party(home):
    return Party(home)
