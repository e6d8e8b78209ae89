from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    measure: str
    ours: str
    peers: str = ""
    target: str = ""
    reached: bool | None = None  # None: it has no target

    def __str__(self) -> str:
        verdict = {True: "yes", False: "NO", None: ""}[self.reached]
        return f"| {self.measure} | {self.ours} | {self.peers} | {self.target} | {verdict} |"


HEADING = "| Measure | Vouchfolio | Peers | Target | Reached |\n| --- | --- | --- | --- | --- |"


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.2f} GB"
