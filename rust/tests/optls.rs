//! OPTLS handshakes: those that must succeed, and those that must not.

mod common;

use std::sync::{Arc, Mutex};
use std::thread;

use common::authority::{ALGORITHMS, Authority};
use common::{Pair, deliver, flight, localhost};
use foreshore::highctidh512::{Highctidh512, PublicKey, StaticSecret};
use foreshore::optls::Ephemeral::{self, Cached, Fresh};
use foreshore::optls::{Client, GROUP, SCHEME, certificate_server, raw_key_server};
use rustls::pki_types::CertificateDer;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::{CertifiedKey, Signer, SigningKey};
use rustls::{
    CertificateError, ClientConnection, Error, InconsistentKeys, PeerMisbehaved, ServerConfig,
    SignatureAlgorithm, SignatureScheme,
};

fn key(seed: u8) -> StaticSecret {
    StaticSecret::from_seed(&[seed; 32])
}

fn der(seed: u8) -> Vec<u8> {
    PublicKey::from(&key(seed)).to_der().unwrap()
}

fn server(seed: u8, ephemeral: Ephemeral) -> Arc<ServerConfig> {
    raw_key_server(&key(seed), ephemeral).unwrap().into()
}

fn client(pinned_seed: u8, ephemeral: Ephemeral) -> Client {
    Client::pinned(&PublicKey::from(&key(pinned_seed)), ephemeral).unwrap()
}

fn client_of(authority: &Authority) -> Client {
    Client::with_roots::<Highctidh512>(authority.roots(), ALGORITHMS, Fresh).unwrap()
}

fn start(client: &Client, server: &Arc<ServerConfig>) -> Pair {
    Pair::new(client.connect(localhost()).unwrap(), server)
}

/// Where the 64-byte share lies in a hello: after the group's code point and the length.
fn share_range(hello: &[u8]) -> std::ops::Range<usize> {
    let [high, low] = GROUP.to_array();
    let start = hello.windows(4).position(|bytes| bytes == [high, low, 0, 64]).unwrap() + 4;
    start..start + 64
}

type Forgery = dyn Fn(&dyn Signer, &[u8]) -> Vec<u8> + Send + Sync;

/// A server that runs the honest key exchange, and then departs from the protocol.
#[derive(Clone)]
struct Impostor {
    honest: Arc<dyn ResolvesServerCert>,
    resolved: Option<Arc<CertifiedKey>>,
    chain: Vec<CertificateDer<'static>>,
    scheme: SignatureScheme,
    forge: Arc<Forgery>,
}

impl Impostor {
    /// Claims to be key 1, and holds `key(seed)`.
    fn holding(seed: u8) -> Self {
        Self {
            honest: server(seed, Fresh).cert_resolver.clone(),
            resolved: None,
            chain: vec![der(1).into()],
            scheme: SCHEME,
            forge: Arc::new(|signer, content| signer.sign(content).unwrap()),
        }
    }

    fn meet(self, client: &Client) -> Result<(), Error> {
        let mut config = raw_key_server(&key(1), Fresh).unwrap();
        config.cert_resolver = Arc::new(self);
        start(client, &config.into()).converse()
    }
}

impl std::fmt::Debug for Impostor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Impostor")
    }
}

impl ResolvesServerCert for Impostor {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let key = Self { resolved: self.honest.resolve(hello), ..self.clone() };
        Some(Arc::new(CertifiedKey::new(self.chain.clone(), Arc::new(key))))
    }

    fn only_raw_public_keys(&self) -> bool {
        self.chain[0].as_ref() == der(1)
    }
}

impl SigningKey for Impostor {
    fn choose_scheme(&self, _: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        Some(Box::new(self.clone()))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::Anonymous
    }
}

impl Signer for Impostor {
    fn sign(&self, content: &[u8]) -> Result<Vec<u8>, Error> {
        let signer = self.resolved.as_ref().unwrap().key.choose_scheme(&[SCHEME]).unwrap();
        Ok((self.forge)(&*signer, content))
    }

    fn scheme(&self) -> SignatureScheme {
        self.scheme
    }
}

const BAD_MAC: Result<(), Error> = Err(Error::InvalidCertificate(CertificateError::BadSignature));

#[test]
fn shares_repeat_only_where_they_are_cached() {
    for modes in [[Fresh, Fresh], [Fresh, Cached], [Cached, Fresh], [Cached, Cached]] {
        let (client, server) = (client(1, modes[0]), server(1, modes[1]));
        let [first, second] = [(); 2].map(|()| {
            let mut pair = start(&client, &server);
            let hello = flight(&mut pair.client);
            deliver(&hello, &mut pair.server).unwrap();
            let reply = flight(&mut pair.server);
            deliver(&reply, &mut pair.client).unwrap();
            pair.converse().unwrap();
            let exported = pair.client.export_keying_material([0; 32], b"test", None).unwrap();
            ([hello, reply].map(|bytes| bytes[share_range(&bytes)].to_vec()), exported)
        });
        for (end, mode) in modes.into_iter().enumerate() {
            assert_eq!(first.0[end] == second.0[end], mode == Cached);
        }
        assert_ne!(first.1, second.1);
    }
}

#[test]
fn the_default_set_completes_a_handshake() {
    let key = foreshore::dctidh2048p194::StaticSecret::from_seed(&[1; 32]);
    let client = Client::pinned(&(&key).into(), Cached).unwrap();
    start(&client, &raw_key_server(&key, Cached).unwrap().into()).converse().unwrap();
}

#[test]
fn a_chain_needs_the_right_authority_and_name() {
    let authority = Authority::new();
    let server = certificate_server(&key(1), authority.issue(&der(1)), Fresh).unwrap().into();
    start(&client_of(&authority), &server).converse().unwrap();

    let refusal = start(&client_of(&Authority::new()), &server).run();
    assert!(matches!(refusal, Err(Error::InvalidCertificate(_))));

    let elsewhere = client_of(&authority).connect("example.org".try_into().unwrap()).unwrap();
    let refusal = Pair::new(elsewhere, &server).run().unwrap_err();
    assert!(refusal.to_string().contains("not valid for name"));
}

#[test]
fn a_server_refuses_to_start_with_a_certificate_for_another_key() {
    let refusal = |chain| certificate_server(&key(2), chain, Fresh).unwrap_err();
    assert_eq!(refusal(Authority::new().issue(&der(1))), InconsistentKeys::KeyMismatch.into());
    assert_eq!(refusal(vec![]), Error::NoCertificatesPresented);
}

#[test]
fn another_servers_key_is_refused() {
    let refusal = start(&client(1, Fresh), &server(2, Fresh)).run();
    assert_eq!(refusal, Err(CertificateError::UnknownIssuer.into()));
}

#[test]
fn the_right_public_key_without_its_secret_is_refused() {
    assert_eq!(Impostor::holding(1).meet(&client(1, Fresh)), Ok(()));
    assert_eq!(Impostor::holding(2).meet(&client(1, Fresh)), BAD_MAC);

    let authority = Authority::new();
    let certified = |seed| Impostor { chain: authority.issue(&der(1)), ..Impostor::holding(seed) };
    assert_eq!(certified(1).meet(&client_of(&authority)), Ok(()));
    assert_eq!(certified(2).meet(&client_of(&authority)), BAD_MAC);
}

#[test]
fn a_certified_key_is_still_validated() {
    // Anyone could compute the secret with the starting curve: it is the client's own share.
    let mut starting_curve = der(1);
    starting_curve.iter_mut().rev().take(64).for_each(|byte| *byte = 0);
    let other_set = foreshore::highctidh511::StaticSecret::from_seed(&[1; 32]);
    let other_set = foreshore::PublicKey::from(&other_set).to_der().unwrap();

    let authority = Authority::new();
    for (der, cause) in [(starting_curve, "starting curve"), (other_set, "highctidh511")] {
        let impostor = Impostor { chain: authority.issue(&der), ..Impostor::holding(1) };
        let refusal = impostor.meet(&client_of(&authority)).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn a_mac_over_another_transcript_is_refused() {
    let forge: Arc<Forgery> = Arc::new(|signer, content| {
        let mut altered = content.to_vec();
        *altered.last_mut().unwrap() ^= 1;
        signer.sign(&altered).unwrap()
    });
    assert_eq!(Impostor { forge, ..Impostor::holding(1) }.meet(&client(1, Fresh)), BAD_MAC);
}

#[test]
fn a_replayed_mac_is_refused_although_the_clients_key_is_cached() {
    let recorded = Mutex::new(None);
    let forge: Arc<Forgery> = Arc::new(move |signer, content| {
        recorded.lock().unwrap().get_or_insert_with(|| signer.sign(content).unwrap()).clone()
    });
    let (impostor, client) = (Impostor { forge, ..Impostor::holding(1) }, client(1, Cached));
    assert_eq!(impostor.clone().meet(&client), Ok(()));
    assert_eq!(impostor.meet(&client), BAD_MAC);
}

#[test]
fn a_mac_under_another_code_point_is_refused() {
    let impostor = Impostor { scheme: SignatureScheme::ED25519, ..Impostor::holding(1) };
    let refusal = PeerMisbehaved::SignedHandshakeWithUnadvertisedSigScheme.into();
    assert_eq!(impostor.meet(&client(1, Fresh)), Err(refusal));
}

#[test]
fn bytes_altered_in_transit_fail_the_handshake() {
    const RANDOM: usize = 11;
    let (client, server) = (client(1, Cached), server(1, Cached));
    let attempt = |alter_reply: bool, alter: &dyn Fn(&mut [u8])| {
        let mut pair = start(&client, &server);
        let mut hello = flight(&mut pair.client);
        if !alter_reply {
            alter(&mut hello);
        }
        deliver(&hello, &mut pair.server)?;
        let mut reply = flight(&mut pair.server);
        if alter_reply {
            alter(&mut reply);
        }
        deliver(&reply, &mut pair.client)
    };
    let replace_share = |bytes: &mut [u8], share: &[u8]| {
        let range = share_range(bytes);
        bytes[range].copy_from_slice(share);
    };
    let valid = PublicKey::from(&key(3));
    for reply in [false, true] {
        assert_eq!(attempt(reply, &|_| ()), Ok(()));
        assert_eq!(attempt(reply, &|bytes| bytes[RANDOM] ^= 1), Err(Error::DecryptError));
        let swapped = attempt(reply, &|bytes| replace_share(bytes, valid.as_bytes()));
        assert_eq!(swapped, Err(Error::DecryptError));
        let invalid = attempt(reply, &|bytes| replace_share(bytes, &[0; 64]));
        assert_eq!(invalid, Err(PeerMisbehaved::InvalidKeyShare.into()));
    }
    let altered_finished = attempt(true, &|bytes| *bytes.last_mut().unwrap() ^= 1);
    assert_eq!(altered_finished, Err(Error::DecryptError));
}

#[test]
fn ends_with_different_sets_or_protocols_fail() {
    let other_set = foreshore::csidh512::StaticSecret::from_seed(&[1; 32]);
    let other_set = raw_key_server(&other_set, Fresh).unwrap().into();
    assert!(start(&client(1, Fresh), &other_set).run().is_err());

    let (authority, groups) = (Authority::new(), [foreshore::tls::HIGHCTIDH512]);
    assert!(start(&client_of(&authority), &authority.server(&groups)).run().is_err());
    let ordinary = ClientConnection::new(authority.client(&groups), localhost()).unwrap();
    let server = certificate_server(&key(1), authority.issue(&der(1)), Fresh).unwrap();
    assert!(Pair::new(ordinary, &server.into()).run().is_err());
}

#[test]
fn handshakes_interleave_and_move_between_threads() {
    let ends = [1, 2].map(|seed| (client(seed, Fresh), server(seed, Fresh)));
    let mut pairs = [0, 1, 0].map(|index| start(&ends[index].0, &ends[index].1));
    for pair in pairs.iter_mut().rev() {
        deliver(&flight(&mut pair.client), &mut pair.server).unwrap();
    }
    for thread in pairs.map(|mut pair| thread::spawn(move || pair.converse())) {
        assert_eq!(thread.join().unwrap(), Ok(()));
    }
}

#[test]
fn a_clients_configuration_serves_one_connection() {
    let (client, server) = (client(1, Fresh), server(1, Fresh));
    let connect = |config| ClientConnection::new(config, localhost());
    let (first, second) = client.connect_with(|config| (connect(config.clone()), connect(config)));
    assert!(second.unwrap_err().to_string().contains("connect_with"));
    Pair::new(first.unwrap(), &server).converse().unwrap();

    let escaped = client.connect_with(|config| config);
    assert!(connect(escaped.clone()).is_err());
    let borrowed_key = client.connect_with(|_own| connect(escaped).map(|c| (c, _own))).unwrap();
    assert!(Pair::new(borrowed_key.0, &server).run().is_err());
}

#[test]
fn ordinary_settings_apply() {
    let (mut client, mut server) = (client(1, Fresh), raw_key_server(&key(1), Fresh).unwrap());
    client.config_mut().alpn_protocols = vec![b"h2".to_vec()];
    server.alpn_protocols = vec![b"h2".to_vec()];
    let mut pair = start(&client, &server.into());
    pair.converse().unwrap();
    assert_eq!(pair.client.alpn_protocol(), Some(&b"h2"[..]));
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("../kat/keyfiles/cases/{name}")).unwrap()
}

#[test]
fn a_key_whose_halves_differ_is_not_served() {
    let read = |name| StaticSecret::from_pem(sample(name)).unwrap();
    assert!(raw_key_server(&read("clean.key"), Fresh).is_ok());
    let refusal = raw_key_server(&read("halves-differ.key"), Fresh).unwrap_err();
    assert_eq!(refusal, foreshore::Error::HalvesDiffer.into());
}

#[test]
fn any_good_seed_matches_a_pin_or_a_certificate() {
    use foreshore::dctidh2048p194::{PublicKey, StaticSecret};

    let stored = StaticSecret::from_pem(sample("another-seed.key")).unwrap();
    let key = StaticSecret::from_bytes(stored.as_bytes()).unwrap();
    let reseeded = PublicKey::from_pem(sample("another-seed.pub")).unwrap();
    assert_ne!(PublicKey::from(&key), reseeded);

    let server = raw_key_server(&key, Fresh).unwrap().into();
    start(&Client::pinned(&reseeded, Fresh).unwrap(), &server).converse().unwrap();

    let certify = |der: &[u8]| certificate_server(&key, Authority::new().issue(der), Fresh).err();
    let mut der = reseeded.to_der().unwrap();
    assert_eq!(certify(&der), None);
    der.last_chunk_mut::<8>().unwrap().fill(0);
    assert_eq!(certify(&der), Some(InconsistentKeys::KeyMismatch.into()));
}
