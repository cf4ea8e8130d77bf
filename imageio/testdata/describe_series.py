"""Usage: describe_series.py FILE

Prints a line for each series that tifffile finds: its axes, each plane's first sample, and what the file says of it.
"""
import sys
from xml.etree import ElementTree

import tifffile

with tifffile.TiffFile(sys.argv[1]) as file:
    images = ElementTree.fromstring(file.ome_metadata).findall("{*}Image") if file.is_ome else []
    for i, series in enumerate(file.series):
        words = [series.axes, *series.asarray()[..., 0, 0].flat]
        if images:
            for path, key in [(".", "Name"), (".//{*}Pixels", "PhysicalSizeX"), (".//{*}Channel", "Name"),
                              ("{*}StageLabel", "X"), (".//{*}Plane[@TheT='1'][@TheC='0']", "PositionX")]:
                words += [element.get(key) for element in images[i].findall(path)]
        else:
            words += (file.imagej_metadata or {}).get("Labels", []) or [f"{1e4 / series.keyframe.resolution[0]:.4}"]
        print(*words)
