"""The commands that check a file or the books."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from upcard import proof
from upcard.discovery import discover
from upcard.errors import BadInput, PluginFault
from upcard.moves import JsonObject
from upcard.returns import why_shut
from upcard.tables import StakeLimits, Table
from upcard.text import decode
from upcard_cli import options, output, remote
from upcard_cli.options import DataDirOption, JsonOption
from upcard_service.settings import read_file

_MAX_PROOF_BYTES = 256 * 1024 * 1024
_POLL_SECONDS = 0.2
_WAIT_FOR_OTHER_RUN_SECONDS = 3600

config_app = typer.Typer(help="Work with tables files.", no_args_is_help=True)


@config_app.command("check")
def check_config(file: Path) -> None:
    """Read a tables file as the platform would, list its tables, and say which will stay shut."""
    config = options.config(file)
    rows = [
        {
            "table": table.id,
            "game": table.game.id,
            "title": table.title,
            "stakes": _ranges(table.stakes),
            "side stakes": _ranges(table.side_stakes) or None,
            "rules": table.rules_hash,
        }
        for table in config.tables.values()
    ]
    output.print_rows(rows)
    currencies = ", ".join(
        f"{code} ({places} decimals)" for code, places in config.currencies.items()
    )
    typer.echo(f"\nValid: {output.counted(len(rows), 'table')}, in {currencies}.")
    for table in config.tables.values():
        for currency, reason in _shut_currencies(table).items():
            typer.echo(output.plain(f"{table.id} will stay shut in {currency}. {reason}"))


def _ranges(stakes: Mapping[str, StakeLimits]) -> str:
    return ", ".join(f"{code} {limits.min}-{limits.max}" for code, limits in stakes.items())


def _shut_currencies(table: Table) -> dict[str, str]:
    """Computes the table's return only if some currency waits on it."""
    waiting = [currency for currency in table.stakes if why_shut(table, currency, {})]
    if not waiting:
        return {}
    from upcard.simulation.advertise import advertised_return

    try:
        advertised = advertised_return(table)
    except (PluginFault, BadInput) as error:
        return dict.fromkeys(waiting, f"Its return cannot be computed: {error}")
    return {code: reason for code in waiting if (reason := why_shut(table, code, advertised))}


def verify(
    file: Annotated[Path, typer.Argument(help="A round's proof, as the API gives it.")],
) -> None:
    """Replay a proof offline. Exits 1 if it does not hold."""
    raw = read_file(file, _MAX_PROOF_BYTES)
    claimed = proof.read_proof(decode(raw, str(file), _MAX_PROOF_BYTES))
    games = discover().games
    if claimed.game in games and (installed := games[claimed.game].version) != claimed.game_version:
        versions = f"{claimed.game} {claimed.game_version}, and {installed} is installed"
        typer.echo(
            output.plain(f"The proof names {versions}: fields that it lacks are not missed.")
        )
    try:
        proof.verify(claimed, games)
    except proof.Unproven as error:
        typer.echo(output.plain(f"NOT VERIFIED: {error}"))
        raise typer.Exit(1) from None
    money = f"staked {claimed.staked}, paid {claimed.payout}"
    typer.echo(output.plain(f"Verified: round {claimed.id} at {claimed.table}, {money}."))
    typer.echo(f"Compare the commitment with the one shown before the deal: {claimed.commitment}")
    if claimed.forced_deck is not None:
        typer.echo("This deal was forced: its first cards did not come from the seed.")


def reconcile(data_dir: DataDirOption = None, as_json: JsonOption = False) -> None:
    """Hold the wallet, the rounds and history against each other. Exits 1 on any difference."""
    platform = remote.find("operator", data_dir)
    run = _start_reconciling(platform)
    while run["status"] == "running":
        time.sleep(_POLL_SECONDS)
        run = platform.call("GET", f"/v1/admin/reconciliations/{run['id']}")
    differences = run["differences"]
    if run["status"] == "failed" and not differences:
        raise BadInput(f"The reconciliation did not finish. {run['error'] or ''}".strip())
    if as_json:
        output.print_json({"clean": not differences, **run})
    else:
        output.print_rows(differences, ("kind", "round_id", "player_id", "currency", "detail"))
        typer.echo(summary(run))
    raise typer.Exit(1 if differences else 0)


def summary(run: JsonObject) -> str:
    found = _counted(len(run["differences"]), "difference")
    if not run["differences"]:
        found = "No differences"
    elif run["stopped_early"]:
        found = f"Over {found}"
    rounds = _counted(run["rounds_checked"], "round")
    return f"{found} in {rounds} ({run['rounds_in_progress']:,} still in progress)."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _start_reconciling(platform: remote.Remote) -> JsonObject:
    give_up_at = time.monotonic() + _WAIT_FOR_OTHER_RUN_SECONDS
    while True:
        try:
            return platform.call("POST", "/v1/admin/reconciliations")
        except remote.Refused as refused:
            if refused.code != "busy" or time.monotonic() > give_up_at:
                raise
            typer.echo("Waiting for another reconciliation to finish...", err=True)
