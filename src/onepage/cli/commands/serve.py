"""`onepage serve`: the table in the browser."""

import sys
from collections.abc import Iterator

import click

from onepage.cli.declaring import command
from onepage.cli.session import Session
from onepage.engine.state import GM
from onepage.table import JOIN
from onepage.text.refusals import Refusal


@command("serve", "serve", "serve --share", "serve --public-url https://table.example.org --no-browser")
@click.option("--share", is_flag=True, help="Let phones on the local network join.")
@click.option("--public-url", metavar="URL", help="The address of a tunnel or proxy that leads here.")
@click.option("--port", type=click.IntRange(0, 65535), default=8420, show_default=True, help="0 takes any free one.")
@click.option("--no-browser", is_flag=True, help="Do not open a page.")
@click.option("--new-host-link", is_flag=True, help="Replace the link to all tables, if it has leaked.")
def serve(
    session: Session, share: bool, public_url: str | None, port: int, no_browser: bool, new_host_link: bool
) -> None:
    """Play in the browser, with friends on their phones."""
    import threading
    import webbrowser

    from onepage.web.server import listening
    from onepage.web.visitor import Site, path_of

    if session.at_prompt:
        raise Refusal("Run onepage serve in another terminal. Both will play at the same table.")
    home, table = session.home, session.maybe_table()
    public = public_url and listening.public_url(public_url)
    addresses = listening.local_addresses() if share else []
    if share and not (addresses or public):
        raise Refusal("This computer is on no network, so there is nobody to share with. Join one, or omit --share.")
    with listening.listen(port, share=share) as listener:
        here, *nearby = (f"http://{each}:{listener.getsockname()[1]}" for each in (listening.LOOPBACK, *addresses))
        site = Site(home, public or next(iter(nearby), here), shared=bool(public or nearby))
        home.key_values("settings", str).put("url", site.url)
        host, gm = home.host_token(renew=new_host_link), table and table.token(GM.id)
        links = {
            "host_url": site.link(host),
            "gm_url": gm and site.link(gm),
            "join_url": table and site.link(table.token(JOIN)),
        }

        def lines() -> Iterator[str]:
            yield session.style(f"onepage is at {site.url}", bold=True)
            yield f"  All tables (keep it private)  {links['host_url']}"
            if table:
                yield f"  The GM (keep it private)      {links['gm_url']}"
                yield session.style(f"  Players join                  {links['join_url']}  ({table.name})")
            if not site.shared:
                yield "Only this computer can open these. For phones on your wi-fi, add --share."
            if nearby[1:] and not public:
                yield f"If phones cannot reach it, give --public-url with another of: {', '.join(nearby[1:])}"
            yield "Ctrl+C stops it. Everything is saved as you play."

        session.reply(lambda: links, lines)
        sys.stdout.flush()
        if not no_browser:
            # The GM's page keeps what follows the # as its way to the list of tables.
            opening = f"{here}{path_of(gm)}#{host}" if gm else here + path_of(host)
            threading.Thread(target=webbrowser.open, args=[opening], daemon=True).start()
        listening.run(site, listener)
