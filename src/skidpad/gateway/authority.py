"""A private certificate authority, with which the gateway reads HTTPS. It lives for one run and is trusted by key."""

import base64
import datetime
import hashlib
import ipaddress
import secrets
import ssl
import tempfile

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, PrivateFormat, PublicFormat

_LIFETIME = datetime.timedelta(days=7)
_CLOCK_SKEW = datetime.timedelta(hours=1)


class Authority:
    def __init__(self) -> None:
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _name("Skidpad gateway")
        self._contexts: dict[str, ssl.SSLContext] = {}
        root = self._draft(self._name, self._key).add_extension(x509.BasicConstraints(True, 0), critical=True)
        signs_only = x509.KeyUsage(
            False, False, False, False, False, True, True, False, False
        )  # certificates, and their revocation
        root = root.add_extension(signs_only, critical=True)
        self.certificate = root.sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM)

    @property
    def key_hash(self) -> str:
        """As Chromium's `--ignore-certificate-errors-spki-list` takes it."""
        public = self._key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        return base64.b64encode(hashlib.sha256(public).digest()).decode()

    def context_for(self, host: str) -> ssl.SSLContext:
        if host not in self._contexts:
            self._contexts[host] = self._issue(host)
        return self._contexts[host]

    def _issue(self, host: str) -> ssl.SSLContext:
        try:
            subject: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(host))
        except ValueError:
            subject = x509.DNSName(host)
        key = ec.generate_private_key(ec.SECP256R1())
        leaf = self._draft(_name(host[:64]), key).add_extension(x509.SubjectAlternativeName([subject]), critical=False)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        # The ssl module reads keys only from files, so this one touches the disk encrypted.
        password = secrets.token_hex().encode()
        with tempfile.NamedTemporaryFile() as file:
            file.write(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, BestAvailableEncryption(password)))
            file.write(leaf.sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM) + self.certificate)
            file.flush()
            context.load_cert_chain(file.name, password=password)
        return context

    def _draft(self, subject: x509.Name, key: ec.EllipticCurvePrivateKey) -> x509.CertificateBuilder:
        now = datetime.datetime.now(datetime.UTC)
        draft = x509.CertificateBuilder(
            issuer_name=self._name,
            subject_name=subject,
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=now - _CLOCK_SKEW,
            not_valid_after=now + _LIFETIME,
        )
        # Strict clients, such as Python's since 3.13, insist on these two.
        draft = draft.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        return draft.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()), False)


def _name(common: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common)])
