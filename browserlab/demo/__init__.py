"""Small sites on loopback, so that the tutorials need no network.

>>> from browserlab import demo
>>> tab = bl.open(demo.shop().url)
"""

from browserlab.demo.configurator import Configurator, configurator, pad, pad_decoder
from browserlab.demo.script import script
from browserlab.demo.storefront import Shop, shop

__all__ = ["Configurator", "Shop", "configurator", "pad", "pad_decoder", "script", "shop"]
