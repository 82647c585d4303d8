//! Says what is wrong with a server's certificate.

use gtk::gio::TlsCertificateFlags;

pub(super) fn certificate_faults(faults: TlsCertificateFlags) -> String {
    let meanings = [
        (TlsCertificateFlags::UNKNOWN_CA, "is not signed by a known authority"),
        (TlsCertificateFlags::BAD_IDENTITY, "is for another host"),
        (TlsCertificateFlags::NOT_ACTIVATED, "is not valid yet"),
        (TlsCertificateFlags::EXPIRED, "has expired"),
        (TlsCertificateFlags::REVOKED, "was revoked"),
        (TlsCertificateFlags::INSECURE, "uses an insecure algorithm"),
        (TlsCertificateFlags::GENERIC_ERROR, "is invalid"),
    ];
    let found: Vec<&str> =
        meanings.iter().filter(|(flag, _)| faults.contains(*flag)).map(|(_, text)| *text).collect();
    found.join(" and ")
}
