"""Build the shop's database from nothing and keep a pristine copy for reset.py."""

import os
import shutil
from decimal import Decimal

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
django.setup()

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.core.loading import get_model
from PIL import Image

PRODUCTS = [  # sku, title, category, price, stock
    ("MUG-BLUE", "Blue Mug", "Mugs", "12.00", 20),
    ("MUG-RED", "Red Mug", "Mugs", "14.50", 20),
    ("MUG-TRAVEL", "Blue Travel Mug", "Mugs", "19.00", 5),
    ("MUG-GREEN", "Green Mug", "Mugs", "11.00", 0),
    ("POT-GLASS", "Glass Teapot", "Teapots", "32.00", 3),
    ("POT-IRON", "Iron Teapot", "Teapots", "48.00", 8),
]

db = settings.VAR / "shop.sqlite3"
db.unlink(missing_ok=True)
call_command("migrate", verbosity=0)
settings.MEDIA_ROOT.mkdir(exist_ok=True)
Image.new("RGB", (200, 200), "lightgrey").save(settings.MEDIA_ROOT / settings.OSCAR_MISSING_IMAGE_URL)

get_model("address", "Country").objects.create(
    iso_3166_1_a2="US", printable_name="United States", name="United States", is_shipping_country=True
)
kind = get_model("catalogue", "ProductClass").objects.create(name="Kitchenware")
partner = get_model("partner", "Partner").objects.create(name="Warehouse")
for sku, title, category, price, stock in PRODUCTS:
    product = get_model("catalogue", "Product").objects.create(
        title=title, upc=sku, product_class=kind, description=f"A {title.lower()}."
    )
    product.categories.add(create_from_breadcrumbs(category))
    product.stockrecords.create(partner=partner, partner_sku=sku, price=Decimal(price), num_in_stock=stock)
User.objects.create_user("alice", "alice@example.com", "alice-password")
User.objects.create_superuser("admin", "admin@example.com", "admin-password")
call_command("rebuild_index", interactive=False, verbosity=0)
connection.close()
shutil.copy(db, settings.VAR / "pristine.sqlite3")
