alter table tokens add column expires_at bigint;
alter table tokens add column used_at bigint;

-- The console's sign-ins. Only the hash of a session's cookie is stored.
create table sessions (
    id ${serial},
    sha256 text not null unique,
    actor text not null,
    role text not null,
    -- A session has the hash of the token that began it, or else the hash of the nonce of a sign-in at the provider.
    token_sha256 text,
    nonce_sha256 text unique,
    started_at bigint not null,
    used_at bigint not null,
    -- 0 once the session has been ended.
    idle_until bigint not null,
    ends_at bigint not null
);

create index audit_by_actor on audit (actor);
-- The refusals of callers who have no role, of which only the newest are kept.
create index audit_of_strangers on audit (id) where role = 'none';
