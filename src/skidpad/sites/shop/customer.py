"""Read and change one user's records. Each change is one transaction, and nothing here can reach another user's."""

import sqlite3
from dataclasses import astuple

from skidpad.sites.common.sessions import User
from skidpad.sites.shop.catalogue import Product, Variant, products, variants
from skidpad.sites.shop.jobs import Jobs
from skidpad.sites.shop.records import DELIVERIES, MAX_QUANTITY, Address, Draft, Line, Order, RefusedError

ADDRESS_COLUMNS = "name, street, city, postcode, country"


class Customer:
    def __init__(self, connection: sqlite3.Connection, jobs: Jobs, user: User) -> None:
        self._db = connection
        self._jobs = jobs
        self._email = user.email

    def cart(self) -> list[Line]:
        rows = self._db.execute("select sku, quantity from cart_lines where email = ? order by rowid", (self._email,))
        return [Line(variants()[sku], quantity) for sku, quantity in rows]

    def quantity(self, variant: Variant) -> int:
        return next((line.quantity for line in self.cart() if line.variant.sku == variant.sku), 0)

    def set_quantity(self, variant: Variant, quantity: int) -> None:
        """Zero removes the line. Raises RefusedError beyond the limit for one order, or beyond the stock."""
        if quantity > MAX_QUANTITY:
            raise RefusedError(f"Your cart can hold at most {MAX_QUANTITY} of each item.")
        with self._db:
            if quantity:
                self._check_stock(variant, quantity)
                self._db.execute(
                    "insert into cart_lines values (?, ?, ?)"
                    " on conflict (email, sku) do update set quantity = excluded.quantity",
                    (self._email, variant.sku, quantity),
                )
            else:
                self._db.execute("delete from cart_lines where email = ? and sku = ?", (self._email, variant.sku))
            self._jobs.add("reserve", self._email, variant.sku)

    def wishlist(self) -> list[Product]:
        """Saves that are still queued are included, so that what a page shows does not depend on timing."""
        saved = self._db.execute("select product from wishlist where email = ? order by rowid", (self._email,))
        queued = self._db.execute(
            "select subject from jobs where kind = 'wish' and email = ? order by id", (self._email,)
        )
        return [products()[slug] for (slug,) in dict.fromkeys([*saved, *queued])]

    def wish(self, product: Product) -> None:
        with self._db:
            self._jobs.add("wish", self._email, product.slug)

    def unwish(self, product: Product) -> None:
        key = (self._email, product.slug)
        with self._db:
            self._db.execute("delete from jobs where kind = 'wish' and email = ? and subject = ?", key)
            self._db.execute("delete from wishlist where email = ? and product = ?", key)

    def addresses(self) -> dict[str, Address]:
        """The address book, oldest first, keyed by id in the form that a request carries it."""
        rows = self._db.execute(
            f"select id, {ADDRESS_COLUMNS} from addresses where email = ? order by id", (self._email,)
        )
        return {str(number): Address(*fields) for number, *fields in rows}

    def add_address(self, address: Address) -> None:
        with self._db:
            self._db.execute("insert into addresses values (null, ?, ?, ?, ?, ?, ?)", (self._email, *astuple(address)))

    def remove_address(self, key: str) -> bool:
        """Whether there was such an address."""
        with self._db:
            return self._db.execute("delete from addresses where email = ? and id = ?", (self._email, key)).rowcount > 0

    def preferences(self) -> set[str]:
        return {name for (name,) in self._db.execute("select name from preferences where email = ?", (self._email,))}

    def set_preferences(self, names: list[str]) -> None:
        with self._db:
            self._db.execute("delete from preferences where email = ?", (self._email,))
            self._db.executemany("insert into preferences values (?, ?)", [(self._email, name) for name in names])

    def draft(self) -> Draft | None:
        row = self._db.execute(
            f"select delivery, {ADDRESS_COLUMNS} from checkout_drafts where email = ?", (self._email,)
        ).fetchone()
        return Draft(Address(*row[1:]), DELIVERIES[row[0]]) if row else None

    def set_draft(self, draft: Draft) -> None:
        with self._db:
            self._db.execute(
                "insert or replace into checkout_drafts values (?, ?, ?, ?, ?, ?, ?)",
                (self._email, *astuple(draft.address), draft.delivery.code),
            )

    def orders(self) -> list[Order]:
        """Newest first."""
        rows = self._db.execute(
            f"select id, delivery, total, status, {ADDRESS_COLUMNS} from orders where email = ? order by id desc",
            (self._email,),
        ).fetchall()
        return [
            Order(number, self._order_lines(number), Address(*address), DELIVERIES[delivery], total, status)
            for number, delivery, total, status, *address in rows
        ]

    def place_order(self, draft: Draft) -> int:
        """Turn the cart into an order and return its number. Raises RefusedError if the stock has gone."""
        lines = self.cart()
        with self._db:
            [(number,)] = self._db.execute(
                "insert into orders values (null, ?, ?, ?, ?, ?, ?, ?, ?, 'Being packed') returning id",
                (self._email, *astuple(draft.address), draft.delivery.code, draft.total(lines)),
            )
            for line in lines:
                sku = line.variant.sku
                self._check_stock(line.variant, line.quantity)
                self._db.execute("insert into order_lines values (?, ?, ?)", (number, sku, line.quantity))
                self._db.execute("update stock set quantity = quantity - ? where sku = ?", (line.quantity, sku))
                self._jobs.add("reserve", self._email, sku)
            self._db.execute("delete from cart_lines where email = ?", (self._email,))
            self._db.execute("delete from checkout_drafts where email = ?", (self._email,))
        return int(number)

    def _order_lines(self, number: int) -> tuple[Line, ...]:
        rows = self._db.execute("select sku, quantity from order_lines where order_id = ? order by rowid", (number,))
        return tuple(Line(variants()[sku], quantity) for sku, quantity in rows)

    def _check_stock(self, variant: Variant, quantity: int) -> None:
        [(available,)] = self._db.execute(
            "select quantity"
            " - (select coalesce(sum(quantity), 0) from reservations where sku = :sku and email != :email)"
            " from stock where sku = :sku",
            {"sku": variant.sku, "email": self._email},
        )
        if quantity > available:
            raise RefusedError(f"{variant.product.name}: we have only {max(available, 0)} left in stock.")
