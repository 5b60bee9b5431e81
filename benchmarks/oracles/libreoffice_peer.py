"""Fill in and save workbooks in LibreOffice. `libreoffice.py` runs this on a Python with `uno`.

    python libreoffice_peer.py LOCALE PROFILE_DIRECTORY < JOBS

JOBS is a JSON list of {source, cells, outputs}. A cell is [sheet, row, column, value], where text
is entered as if typed and a number as if pasted. The output is the locale's spelling of 0.5.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

START_TIMEOUT_SECONDS = 120
FILTERS = {".xlsx": "Calc MS Excel 2007 XML", ".ods": "calc8"}
PROFILE_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{locale}</value></prop></item>
</oor:items>"""


def connect_desktop(connection):
    """Return the desktop of the office at `connection`, once it accepts connections."""
    context = uno.getComponentContext()
    resolver = context.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        try:
            manager = resolver.resolve(f"uno:{connection}StarOffice.ServiceManager")
            return manager.createInstance("com.sun.star.frame.Desktop")
        except NoConnectException:
            time.sleep(0.2)
    raise TimeoutError(f"soffice did not start within {START_TIMEOUT_SECONDS} s")


def open_document(desktop, url):
    """Open the spreadsheet at `url` without a window."""
    return desktop.loadComponentFromURL(
        url, "_blank", 0, [PropertyValue(Name="Hidden", Value=True)]
    )


def fill_workbook(desktop, job):
    """Enter the job's cells into its still protected source, and save each of its outputs."""
    document = open_document(desktop, Path(job["source"]).as_uri())
    for sheet, row, column, value in job["cells"]:
        cell = document.Sheets.getByName(sheet).getCellByPosition(column, row)
        if isinstance(value, str):
            cell.FormulaLocal = value
        else:
            cell.Value = value
    for path in map(Path, job["outputs"]):
        document.storeToURL(
            path.as_uri(), [PropertyValue(Name="FilterName", Value=FILTERS[path.suffix])]
        )
    document.close(True)


def format_half(desktop):
    """Return 0.5 as a new spreadsheet displays it."""
    document = open_document(desktop, "private:factory/scalc")
    cell = document.Sheets.getByIndex(0).getCellByPosition(0, 0)
    cell.Value = 0.5
    text = cell.String
    document.close(True)
    return text


def main():
    """Start an office with a new profile in the locale, and run the jobs."""
    locale, profile = sys.argv[1], Path(sys.argv[2])
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(PROFILE_SETTINGS.format(locale=locale))
    connection = f"pipe,name=softcalc{os.getpid()};urp;"
    options = ["--headless", f"--accept={connection}", f"-env:UserInstallation={profile.as_uri()}"]
    with subprocess.Popen(["soffice", *options], stdout=subprocess.DEVNULL) as office:
        try:
            desktop = connect_desktop(connection)
        except TimeoutError:
            office.terminate()
            raise
        try:
            for job in json.load(sys.stdin):
                fill_workbook(desktop, job)
            print(format_half(desktop))
        finally:
            desktop.terminate()


if __name__ == "__main__":
    main()
