"""XML, with its internal entities expanded and nothing outside the file ever read."""

from typing import Any

from lxml import etree

from deixis.formats.source import Source


def parse_xml(source: Source) -> Any:
    """The root element. libxml2 refuses nesting past 2,048 levels and entities that amplify the input."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, huge_tree=True, remove_pis=True)
    try:
        return etree.fromstring(source.read(), parser)
    except etree.XMLSyntaxError as error:
        raise source.error(f"not well-formed XML: {error.msg}", error.lineno) from None
