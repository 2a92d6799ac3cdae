"""`upcard jobs`: the platform's simulations."""

from typing import Annotated, TypeAlias

import typer

from upcard.fields import counted
from upcard.moves import JsonObject
from upcard_cli import options
from upcard_cli.lab import arguments, failure, files

app = typer.Typer(help="The platform's simulations.", no_args_is_help=True)

_Id: TypeAlias = Annotated[str, typer.Argument(metavar="ID", help="A job's id.")]
_Url: TypeAlias = Annotated[str | None, typer.Option(help="The sim or the game service.")]


@app.command("list")
def list_jobs(
    status: Annotated[
        str | None, typer.Option(help="Only queued, running, done, failed or cancelled jobs.")
    ] = None,
    limit: Annotated[int, typer.Option(help="How many to show.")] = 20,
    cursor: Annotated[str | None, typer.Option(help="Go on from an earlier listing.")] = None,
    as_json: options.JsonOption = False,
    url: _Url = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """List jobs, newest first."""
    from upcard_cli.lab import display
    from upcard_cli.lab.simulations import Simulations

    page = Simulations(data_dir, url).page(limit, cursor, status)
    if as_json:
        display.show_json(page)
    elif rows := [_row(job) for job in page["items"]]:
        display.show_columns(rows[0], (row.values() for row in rows), text_columns=5)
        if page["next"]:
            typer.echo(f"\nFor older jobs, add --cursor {page['next']}")
    else:
        typer.echo("No jobs.")


@app.command()
def show(
    job_id: _Id,
    wait: Annotated[bool, typer.Option("--wait", help="Follow the job until it ends.")] = False,
    report: arguments.ReportOption = None,
    as_json: options.JsonOption = False,
    url: _Url = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Show a job, with its result if it has one."""
    from upcard_cli.lab import display
    from upcard_cli.lab.simulations import Simulations

    files.check_reports(report or ())
    simulations = Simulations(data_dir, url)
    job = simulations.read(job_id)
    if wait:
        with display.progress_bar() as on_progress:
            job = simulations.follow(job, on_progress)
    if report or wait:
        files.write_reports(report or (), failure.result_of(job))
    if as_json:
        display.show_json(job)
    else:
        typer.echo(_progress(job))
        if job["result"]:
            display.show(failure.result_of(job))


@app.command()
def cancel(
    job_id: _Id,
    as_json: options.JsonOption = False,
    url: _Url = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Cancel a job. One that has ended stays as it is."""
    from upcard_cli.lab import display
    from upcard_cli.lab.simulations import Simulations

    job = Simulations(data_dir, url).cancel(job_id)
    if as_json:
        display.show_json(job)
    else:
        typer.echo(_progress(job))


def _progress(job: JsonObject) -> str:
    rounds = f"{job['rounds_done']:,} of {counted(job['rounds_total'], 'round')}"
    progress = f"{job['status']}, {rounds} at {job['table']}"
    return f"Job {job['id']}: {progress}. {job['error'] or ''}".strip()


def _row(job: JsonObject) -> dict[str, str]:
    share_done = job["rounds_done"] * 100 // job["rounds_total"]
    swept = f" by {', '.join(job['sweep'])}" if job["sweep"] else ""
    return {
        "Id": job["id"],
        "Created (UTC)": job["created_at"][5:16].replace("T", " "),
        "Status": f"running {share_done}%" if job["status"] == "running" else job["status"],
        "Table": job["table"] + ("*" if job["rules"] else "") + swept,
        "Strategy": job["strategy"] or "",
        "Rounds": f"{job['rounds_total']:,}",
        "RTP": "" if job["rtp"] is None else f"{job['rtp']:.4%}",
    }
