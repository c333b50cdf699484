"""Checks that a file is well-formed SVG with only the elements of a drawing, and prints its texts on one line."""
import sys
from xml.etree import ElementTree

root = ElementTree.parse(sys.argv[1]).getroot()
for element in root.iter():
    assert element.tag.split("}")[1] in ("svg", "g", "title", "rect", "path", "circle", "text"), element.tag
    assert not any(word in value for value in element.attrib.values() for word in ("nan", "inf")), element.attrib
print(ascii(" | ".join(element.text or "" for element in root.iter() if element.tag.endswith("text")))[1:-1])
