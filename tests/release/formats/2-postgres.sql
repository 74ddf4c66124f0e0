SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dwh;
CREATE SCHEMA dwh_at;
CREATE SCHEMA dwh_de;
CREATE SCHEMA dwh_hr;
CREATE SCHEMA keybridge;
CREATE SCHEMA ods;
CREATE SCHEMA ref;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dwh_at.purchase_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc bigint,
    supplier integer,
    plant text,
    day date,
    amount numeric
);
CREATE TABLE dwh_at.purchase_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc bigint,
    supplier integer,
    plant text,
    day date,
    amount numeric,
    doc_source text,
    supplier_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
CREATE TABLE dwh_de.purchase_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc bigint,
    supplier integer,
    plant text,
    day date,
    amount numeric
);
CREATE TABLE dwh_de.purchase_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc bigint,
    supplier integer,
    plant text,
    day date,
    amount numeric,
    doc_source text,
    supplier_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
CREATE TABLE dwh_hr.purchase_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc bigint,
    supplier integer,
    plant text,
    day date,
    amount numeric
);
CREATE TABLE dwh_hr.purchase_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc bigint,
    supplier integer,
    plant text,
    day date,
    amount numeric,
    doc_source text,
    supplier_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
CREATE TABLE keybridge.mappings (
    domain text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    year text NOT NULL COLLATE pg_catalog."C",
    new_id text NOT NULL COLLATE pg_catalog."C",
    old_id text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    new_address text NOT NULL COLLATE pg_catalog."C",
    old_address text NOT NULL COLLATE pg_catalog."C"
);
CREATE VIEW dwh.purchase AS
 SELECT ('AT'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (NULL::text COLLATE "default") AS doc_source,
    (COALESCE(m0.new_id, ('AT:'::text || (t.doc)::text)) COLLATE "default") AS doc_global,
    (('AT:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m1.new_id, ('AT:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('AT:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (0)::smallint AS _deleted_fg
   FROM ((dwh_at.purchase_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t.doc)::text) AND (m0.domain = 'document'::text) AND (m0.country = 'AT'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN keybridge.mappings m1 ON (((m1.old_id = (t.supplier)::text) AND (m1.domain = 'supplier'::text) AND (m1.country = 'AT'::text) AND (m1.year = ''::text) AND (m1.role <> 'rekey'::text))))
UNION ALL
 SELECT ('AT'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (t.doc_source COLLATE "default") AS doc_source,
    (t.doc_source COLLATE "default") AS doc_global,
    (('AT:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('AT:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    t._deleted_fg
   FROM dwh_at.purchase_loaded t
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (NULL::text COLLATE "default") AS doc_source,
    (COALESCE(m0.new_id, ('DE:'::text || (t.doc)::text)) COLLATE "default") AS doc_global,
    (('DE:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m1.new_id, ('DE:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (0)::smallint AS _deleted_fg
   FROM ((dwh_de.purchase_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t.doc)::text) AND (m0.domain = 'document'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN keybridge.mappings m1 ON (((m1.old_id = (t.supplier)::text) AND (m1.domain = 'supplier'::text) AND (m1.country = 'DE'::text) AND (m1.year = ''::text) AND (m1.role <> 'rekey'::text))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (t.doc_source COLLATE "default") AS doc_source,
    (t.doc_source COLLATE "default") AS doc_global,
    (('DE:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    t._deleted_fg
   FROM dwh_de.purchase_loaded t
UNION ALL
 SELECT ('HR'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (NULL::text COLLATE "default") AS doc_source,
    (COALESCE(m0.new_id, ('HR:'::text || (t.doc)::text)) COLLATE "default") AS doc_global,
    (('HR:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m1.new_id, ('HR:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('HR:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (0)::smallint AS _deleted_fg
   FROM ((dwh_hr.purchase_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t.doc)::text) AND (m0.domain = 'document'::text) AND (m0.country = 'HR'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN keybridge.mappings m1 ON (((m1.old_id = (t.supplier)::text) AND (m1.domain = 'supplier'::text) AND (m1.country = 'HR'::text) AND (m1.year = ''::text) AND (m1.role <> 'rekey'::text))))
UNION ALL
 SELECT ('HR'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (t.doc_source COLLATE "default") AS doc_source,
    (t.doc_source COLLATE "default") AS doc_global,
    (('HR:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('HR:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    t._deleted_fg
   FROM dwh_hr.purchase_loaded t;
CREATE TABLE keybridge.current_purchase (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    _run bigint,
    _deleted_fg smallint,
    _update_hash text,
    _slice text,
    _purged_dmr timestamp without time zone,
    _purged_dcr timestamp without time zone,
    _purged_file integer,
    _purged_line bigint,
    _purged_amount text
)
WITH (fillfactor='92');
CREATE TABLE keybridge.holds_purchase (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    "position" smallint NOT NULL,
    cause text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C",
    causes text NOT NULL COLLATE pg_catalog."C",
    amount text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    since text NOT NULL COLLATE pg_catalog."C"
)
WITH (fillfactor='55');
CREATE TABLE keybridge.journal_purchase (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc text,
    supplier text,
    plant text,
    day date,
    amount numeric,
    _dmr timestamp without time zone,
    _deleted_fg smallint,
    _dcr timestamp without time zone,
    _delete_stamp text,
    _run bigint NOT NULL,
    _follows bigint,
    _file integer,
    _line bigint,
    _slice text
);
CREATE VIEW dwh.purchase_held AS
 SELECT (NULLIF(h.country, ''::text) COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (h.causes COLLATE "default") AS _causes,
    (h.since)::timestamp without time zone AS _since
   FROM (keybridge.holds_purchase h
     JOIN ( SELECT c._source_key,
            j.doc,
            j.supplier,
            j.plant,
            j.day,
            j.amount,
            j._dmr,
            c._deleted_fg,
            j._dcr,
                CASE
                    WHEN (j._deleted_fg = 1) THEN j._dmr
                    ELSE NULL::timestamp without time zone
                END AS _deleted_on,
            j._delete_stamp,
            c._update_hash,
            c._run
           FROM (keybridge.current_purchase c
             JOIN keybridge.journal_purchase j ON (((j._run = c._run) AND (j._source_key = c._source_key))))) t ON ((t._source_key = h._source_key)))
  WHERE (h.causes <> ''::text);
CREATE TABLE dwh_at.supplier_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
CREATE TABLE dwh_de.supplier_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text
);
CREATE TABLE dwh_de.supplier_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
CREATE TABLE dwh_hr.supplier_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text
);
CREATE TABLE dwh_hr.supplier_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
CREATE TABLE keybridge.stand_ins (
    address text NOT NULL COLLATE pg_catalog."C",
    feed text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    source_id text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL
);
CREATE TABLE public.kreditor (
    id integer,
    name text
);
CREATE VIEW dwh.supplier AS
 WITH kept_apart AS (
         SELECT
        )
 SELECT t.country_code,
    t.id,
    t.name,
    t.id_source,
    t.id_global,
    k.key AS id_key,
    t._deleted_fg,
    t._inferred
   FROM (( SELECT ('AT'::text COLLATE "default") AS country_code,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS id_source,
            (COALESCE(m0.new_id, ('AT:'::text || (t_1.id)::text)) COLLATE "default") AS id_global,
            (('AT:'::text || (t_1.id)::text) COLLATE "default") AS id_key,
            (0)::smallint AS _deleted_fg,
            (0)::smallint AS _inferred
           FROM (( SELECT theirs.id,
                    (theirs.name COLLATE "default") AS name
                   FROM public.kreditor theirs) t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'AT'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
          WHERE (NOT (EXISTS ( SELECT 1
                   FROM dwh_at.supplier_loaded l
                  WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t_1.id)))))
        UNION ALL
         SELECT ('AT'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('AT:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2
           FROM dwh_at.supplier_loaded t_1
        UNION ALL
         SELECT ('AT'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('AT:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('AT:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'AT'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM ( SELECT theirs.id,
                            (theirs.name COLLATE "default") AS name
                           FROM public.kreditor theirs) g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS text,
            (COALESCE(m0.new_id, ('DE:'::text || (t_1.id)::text)) COLLATE "default") AS "coalesce",
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (0)::smallint AS int2
           FROM (dwh_de.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
          WHERE (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_loaded l
                  WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t_1.id)))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2
           FROM dwh_de.supplier_loaded t_1
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'DE'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS text,
            (COALESCE(m0.new_id, ('HR:'::text || (t_1.id)::text)) COLLATE "default") AS "coalesce",
            (('HR:'::text || (t_1.id)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (0)::smallint AS int2
           FROM (dwh_hr.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'HR'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
          WHERE (NOT (EXISTS ( SELECT 1
                   FROM dwh_hr.supplier_loaded l
                  WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t_1.id)))))
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('HR:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2
           FROM dwh_hr.supplier_loaded t_1
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('HR:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('HR:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'HR'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_hr.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))) t
     LEFT JOIN LATERAL ( SELECT DISTINCT (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default") AS key) k ON ((k.key = (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default"))));
CREATE TABLE keybridge.current_supplier (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    _run bigint,
    _deleted_fg smallint,
    _update_hash text,
    _slice text,
    _purged_dmr timestamp without time zone,
    _purged_dcr timestamp without time zone,
    _purged_file integer,
    _purged_line bigint,
    _purged_amount text
)
WITH (fillfactor='92');
CREATE TABLE keybridge.holds_supplier (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    "position" smallint NOT NULL,
    cause text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C",
    causes text NOT NULL COLLATE pg_catalog."C",
    amount text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    since text NOT NULL COLLATE pg_catalog."C"
)
WITH (fillfactor='55');
CREATE TABLE keybridge.journal_supplier (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id text,
    name text,
    _dmr timestamp without time zone,
    _deleted_fg smallint,
    _dcr timestamp without time zone,
    _delete_stamp text,
    _run bigint NOT NULL,
    _follows bigint,
    _file integer,
    _line bigint,
    _slice text
);
CREATE VIEW dwh.supplier_held AS
 SELECT (NULLIF(h.country, ''::text) COLLATE "default") AS country_code,
    t.id,
    t.name,
    (h.causes COLLATE "default") AS _causes,
    (h.since)::timestamp without time zone AS _since
   FROM (keybridge.holds_supplier h
     JOIN ( SELECT c._source_key,
            j.id,
            j.name,
            j._dmr,
            c._deleted_fg,
            j._dcr,
                CASE
                    WHEN (j._deleted_fg = 1) THEN j._dmr
                    ELSE NULL::timestamp without time zone
                END AS _deleted_on,
            j._delete_stamp,
            c._update_hash,
            c._run
           FROM (keybridge.current_supplier c
             JOIN keybridge.journal_supplier j ON (((j._run = c._run) AND (j._source_key = c._source_key))))) t ON ((t._source_key = h._source_key)))
  WHERE (h.causes <> ''::text);
CREATE TABLE dwh_at.supplier_past (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _valid_to timestamp without time zone NOT NULL
);
CREATE TABLE dwh_de.supplier_past (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _valid_to timestamp without time zone NOT NULL
);
CREATE TABLE dwh_hr.supplier_past (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _valid_to timestamp without time zone NOT NULL
);
CREATE VIEW dwh.supplier_versions AS
 WITH kept_apart AS (
         SELECT
        )
 SELECT t.country_code,
    t.id,
    t.name,
    t.id_source,
    t.id_global,
    k.key AS id_key,
    t._deleted_fg,
    t._inferred,
    t._valid_from,
    t._valid_to
   FROM (( SELECT ('AT'::text COLLATE "default") AS country_code,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS id_source,
            (COALESCE(m0.new_id, ('AT:'::text || (t_1.id)::text)) COLLATE "default") AS id_global,
            (('AT:'::text || (t_1.id)::text) COLLATE "default") AS id_key,
            (0)::smallint AS _deleted_fg,
            (0)::smallint AS _inferred,
            '1900-01-01 00:00:00'::timestamp without time zone AS _valid_from,
            COALESCE(l._replaced_on, '9999-12-31 00:00:00'::timestamp without time zone) AS _valid_to
           FROM ((( SELECT theirs.id,
                    (theirs.name COLLATE "default") AS name
                   FROM public.kreditor theirs) t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'AT'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
             LEFT JOIN dwh_at.supplier_loaded l ON (((l._replaced_on IS NOT NULL) AND (l.id = t_1.id))))
        UNION ALL
         SELECT ('AT'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('AT:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2,
            t_1._valid_from,
            '9999-12-31 00:00:00'::timestamp without time zone AS "timestamp"
           FROM dwh_at.supplier_loaded t_1
        UNION ALL
         SELECT ('AT'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('AT:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('AT:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2,
            '1900-01-01 00:00:00'::timestamp without time zone AS "timestamp",
            '9999-12-31 00:00:00'::timestamp without time zone AS "timestamp"
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'AT'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM ( SELECT theirs.id,
                            (theirs.name COLLATE "default") AS name
                           FROM public.kreditor theirs) g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))
        UNION ALL
         SELECT ('AT'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('AT:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2,
            t_1._valid_from,
            t_1._valid_to
           FROM dwh_at.supplier_past t_1
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS text,
            (COALESCE(m0.new_id, ('DE:'::text || (t_1.id)::text)) COLLATE "default") AS "coalesce",
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (0)::smallint AS int2,
            '1900-01-01 00:00:00'::timestamp without time zone AS "timestamp",
            COALESCE(l._replaced_on, '9999-12-31 00:00:00'::timestamp without time zone) AS "coalesce"
           FROM ((dwh_de.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
             LEFT JOIN dwh_de.supplier_loaded l ON (((l._replaced_on IS NOT NULL) AND (l.id = t_1.id))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2,
            t_1._valid_from,
            '9999-12-31 00:00:00'::timestamp without time zone AS "timestamp"
           FROM dwh_de.supplier_loaded t_1
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2,
            '1900-01-01 00:00:00'::timestamp without time zone AS "timestamp",
            '9999-12-31 00:00:00'::timestamp without time zone AS "timestamp"
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'DE'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2,
            t_1._valid_from,
            t_1._valid_to
           FROM dwh_de.supplier_past t_1
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS text,
            (COALESCE(m0.new_id, ('HR:'::text || (t_1.id)::text)) COLLATE "default") AS "coalesce",
            (('HR:'::text || (t_1.id)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (0)::smallint AS int2,
            '1900-01-01 00:00:00'::timestamp without time zone AS "timestamp",
            COALESCE(l._replaced_on, '9999-12-31 00:00:00'::timestamp without time zone) AS "coalesce"
           FROM ((dwh_hr.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'HR'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
             LEFT JOIN dwh_hr.supplier_loaded l ON (((l._replaced_on IS NOT NULL) AND (l.id = t_1.id))))
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('HR:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2,
            t_1._valid_from,
            '9999-12-31 00:00:00'::timestamp without time zone AS "timestamp"
           FROM dwh_hr.supplier_loaded t_1
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('HR:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('HR:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2,
            '1900-01-01 00:00:00'::timestamp without time zone AS "timestamp",
            '9999-12-31 00:00:00'::timestamp without time zone AS "timestamp"
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'HR'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_hr.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('HR:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2,
            t_1._valid_from,
            t_1._valid_to
           FROM dwh_hr.supplier_past t_1) t
     LEFT JOIN LATERAL ( SELECT DISTINCT (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default") AS key) k ON ((k.key = (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default"))));
CREATE VIEW dwh_at.purchase AS
 SELECT ('AT'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (NULL::text COLLATE "default") AS doc_source,
    (COALESCE(m0.new_id, ('AT:'::text || (t.doc)::text)) COLLATE "default") AS doc_global,
    (('AT:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m1.new_id, ('AT:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('AT:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (0)::smallint AS _deleted_fg
   FROM ((dwh_at.purchase_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t.doc)::text) AND (m0.domain = 'document'::text) AND (m0.country = 'AT'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN keybridge.mappings m1 ON (((m1.old_id = (t.supplier)::text) AND (m1.domain = 'supplier'::text) AND (m1.country = 'AT'::text) AND (m1.year = ''::text) AND (m1.role <> 'rekey'::text))))
UNION ALL
 SELECT ('AT'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (t.doc_source COLLATE "default") AS doc_source,
    (t.doc_source COLLATE "default") AS doc_global,
    (('AT:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('AT:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    t._deleted_fg
   FROM dwh_at.purchase_loaded t;
CREATE VIEW dwh_at.supplier AS
 WITH kept_apart AS (
         SELECT
        )
 SELECT t.country_code,
    t.id,
    t.name,
    t.id_source,
    t.id_global,
    k.key AS id_key,
    t._deleted_fg,
    t._inferred
   FROM (( SELECT ('AT'::text COLLATE "default") AS country_code,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS id_source,
            (COALESCE(m0.new_id, ('AT:'::text || (t_1.id)::text)) COLLATE "default") AS id_global,
            (('AT:'::text || (t_1.id)::text) COLLATE "default") AS id_key,
            (0)::smallint AS _deleted_fg,
            (0)::smallint AS _inferred
           FROM (( SELECT theirs.id,
                    (theirs.name COLLATE "default") AS name
                   FROM public.kreditor theirs) t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'AT'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
          WHERE (NOT (EXISTS ( SELECT 1
                   FROM dwh_at.supplier_loaded l
                  WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t_1.id)))))
        UNION ALL
         SELECT ('AT'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('AT:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2
           FROM dwh_at.supplier_loaded t_1
        UNION ALL
         SELECT ('AT'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('AT:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('AT:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'AT'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM ( SELECT theirs.id,
                            (theirs.name COLLATE "default") AS name
                           FROM public.kreditor theirs) g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))) t
     LEFT JOIN LATERAL ( SELECT DISTINCT (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default") AS key) k ON ((k.key = (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default"))));
CREATE VIEW dwh_at.supplier_as_adopted AS
 SELECT t._theirs_0 AS id,
    (t._theirs_1 COLLATE "default") AS name
   FROM ( SELECT theirs.id,
            (theirs.name COLLATE "default") AS name,
            theirs.id AS _theirs_0,
            theirs.name AS _theirs_1
           FROM public.kreditor theirs) t
  WHERE (NOT (EXISTS ( SELECT 1
           FROM dwh_at.supplier_loaded l
          WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t.id)))))
UNION ALL
 SELECT t.id,
    (t.name COLLATE "default") AS name
   FROM dwh_at.supplier_loaded t
UNION ALL
 SELECT (
        CASE
            WHEN (t.feed = 'supplier'::text) THEN t.id
            ELSE NULL::text
        END)::integer AS id,
    ((NULL::text COLLATE "default") COLLATE "default") AS name
   FROM keybridge.stand_ins t
  WHERE ((t.feed = 'supplier'::text) AND (t.country = 'AT'::text) AND (NOT (EXISTS ( SELECT 1
           FROM ( SELECT theirs.id,
                    (theirs.name COLLATE "default") AS name
                   FROM public.kreditor theirs) g
          WHERE ((g.id = '-1'::integer) AND (t.source_id = ''::text))))));
CREATE VIEW dwh_at.supplier_legacy AS
 SELECT t.id,
    t.name
   FROM ( SELECT theirs.id,
            (theirs.name COLLATE "default") AS name
           FROM public.kreditor theirs) t;
CREATE VIEW dwh_de.purchase AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (NULL::text COLLATE "default") AS doc_source,
    (COALESCE(m0.new_id, ('DE:'::text || (t.doc)::text)) COLLATE "default") AS doc_global,
    (('DE:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m1.new_id, ('DE:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (0)::smallint AS _deleted_fg
   FROM ((dwh_de.purchase_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t.doc)::text) AND (m0.domain = 'document'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN keybridge.mappings m1 ON (((m1.old_id = (t.supplier)::text) AND (m1.domain = 'supplier'::text) AND (m1.country = 'DE'::text) AND (m1.year = ''::text) AND (m1.role <> 'rekey'::text))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (t.doc_source COLLATE "default") AS doc_source,
    (t.doc_source COLLATE "default") AS doc_global,
    (('DE:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    t._deleted_fg
   FROM dwh_de.purchase_loaded t;
CREATE VIEW dwh_de.supplier AS
 WITH kept_apart AS (
         SELECT
        )
 SELECT t.country_code,
    t.id,
    t.name,
    t.id_source,
    t.id_global,
    k.key AS id_key,
    t._deleted_fg,
    t._inferred
   FROM (( SELECT ('DE'::text COLLATE "default") AS country_code,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS id_source,
            (COALESCE(m0.new_id, ('DE:'::text || (t_1.id)::text)) COLLATE "default") AS id_global,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS id_key,
            (0)::smallint AS _deleted_fg,
            (0)::smallint AS _inferred
           FROM (dwh_de.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
          WHERE (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_loaded l
                  WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t_1.id)))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2
           FROM dwh_de.supplier_loaded t_1
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'DE'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))) t
     LEFT JOIN LATERAL ( SELECT DISTINCT (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default") AS key) k ON ((k.key = (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default"))));
CREATE VIEW dwh_hr.purchase AS
 SELECT ('HR'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (NULL::text COLLATE "default") AS doc_source,
    (COALESCE(m0.new_id, ('HR:'::text || (t.doc)::text)) COLLATE "default") AS doc_global,
    (('HR:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m1.new_id, ('HR:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('HR:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (0)::smallint AS _deleted_fg
   FROM ((dwh_hr.purchase_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t.doc)::text) AND (m0.domain = 'document'::text) AND (m0.country = 'HR'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN keybridge.mappings m1 ON (((m1.old_id = (t.supplier)::text) AND (m1.domain = 'supplier'::text) AND (m1.country = 'HR'::text) AND (m1.year = ''::text) AND (m1.role <> 'rekey'::text))))
UNION ALL
 SELECT ('HR'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (t.doc_source COLLATE "default") AS doc_source,
    (t.doc_source COLLATE "default") AS doc_global,
    (('HR:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('HR:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    t._deleted_fg
   FROM dwh_hr.purchase_loaded t;
CREATE VIEW dwh_hr.supplier AS
 WITH kept_apart AS (
         SELECT
        )
 SELECT t.country_code,
    t.id,
    t.name,
    t.id_source,
    t.id_global,
    k.key AS id_key,
    t._deleted_fg,
    t._inferred
   FROM (( SELECT ('HR'::text COLLATE "default") AS country_code,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS id_source,
            (COALESCE(m0.new_id, ('HR:'::text || (t_1.id)::text)) COLLATE "default") AS id_global,
            (('HR:'::text || (t_1.id)::text) COLLATE "default") AS id_key,
            (0)::smallint AS _deleted_fg,
            (0)::smallint AS _inferred
           FROM (dwh_hr.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'HR'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
          WHERE (NOT (EXISTS ( SELECT 1
                   FROM dwh_hr.supplier_loaded l
                  WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t_1.id)))))
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('HR:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2
           FROM dwh_hr.supplier_loaded t_1
        UNION ALL
         SELECT ('HR'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('HR:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('HR:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'HR'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_hr.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))) t
     LEFT JOIN LATERAL ( SELECT DISTINCT (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default") AS key) k ON ((k.key = (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default"))));
CREATE TABLE keybridge.adoptions (
    feed text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    adopted text NOT NULL COLLATE pg_catalog."C",
    columns text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.change_rows (
    change bigint NOT NULL,
    "position" bigint NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    before text NOT NULL COLLATE pg_catalog."C",
    after text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.changes (
    change bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    summary text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL,
    outcome text NOT NULL COLLATE pg_catalog."C",
    decided_by text NOT NULL COLLATE pg_catalog."C",
    decided_at text NOT NULL COLLATE pg_catalog."C",
    comment text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.codes (
    domain text NOT NULL COLLATE pg_catalog."C",
    partner text NOT NULL COLLATE pg_catalog."C",
    code text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C",
    id_address text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.commits (
    revision bigint NOT NULL,
    token text NOT NULL COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C",
    touched text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY keybridge.commits ALTER COLUMN touched SET STORAGE EXTERNAL;
CREATE TABLE keybridge.countries (
    country text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    languages text NOT NULL COLLATE pg_catalog."C",
    letter text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.decisions (
    feed text NOT NULL COLLATE pg_catalog."C",
    source_key text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    decision text NOT NULL COLLATE pg_catalog."C",
    run text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.emptied_cells (
    address text NOT NULL COLLATE pg_catalog."C",
    column_name text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL
);
CREATE TABLE keybridge.erasures (
    feed text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    record text NOT NULL COLLATE pg_catalog."C",
    columns text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.held_notes (
    address text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.held_totals (
    address text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    since text NOT NULL COLLATE pg_catalog."C",
    feed text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL,
    amount text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.historic_ids (
    address text NOT NULL COLLATE pg_catalog."C",
    year text NOT NULL COLLATE pg_catalog."C",
    origin text NOT NULL COLLATE pg_catalog."C",
    domain text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL
);
CREATE TABLE keybridge.known_lines (
    feed text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    bytes bytea NOT NULL
);
ALTER TABLE ONLY keybridge.known_lines ALTER COLUMN bytes SET STORAGE EXTERNAL;
CREATE TABLE keybridge.mends (
    feed text NOT NULL COLLATE pg_catalog."C",
    source_key text NOT NULL COLLATE pg_catalog."C",
    column_name text NOT NULL COLLATE pg_catalog."C",
    sent text NOT NULL COLLATE pg_catalog."C",
    mended text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL,
    is_withheld bigint NOT NULL,
    address text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.meta (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.objects (
    schema_name text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.purges (
    feed text NOT NULL COLLATE pg_catalog."C",
    up_to_run bigint NOT NULL
);
CREATE TABLE keybridge.ranges (
    domain text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    "from" text NOT NULL COLLATE pg_catalog."C",
    "to" text NOT NULL COLLATE pg_catalog."C",
    countries text NOT NULL COLLATE pg_catalog."C",
    from_year text NOT NULL COLLATE pg_catalog."C",
    to_year text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C",
    within text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    type text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.refusals (
    domain text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    year text NOT NULL COLLATE pg_catalog."C",
    old_id text NOT NULL COLLATE pg_catalog."C",
    new_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.reject_lines (
    run bigint NOT NULL,
    "position" bigint NOT NULL,
    whole_line text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.rejects (
    run bigint NOT NULL,
    "position" bigint NOT NULL,
    feed text NOT NULL COLLATE pg_catalog."C",
    source_key text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    file text NOT NULL COLLATE pg_catalog."C",
    line bigint NOT NULL,
    column_name text NOT NULL COLLATE pg_catalog."C",
    raw text NOT NULL COLLATE pg_catalog."C",
    message text NOT NULL COLLATE pg_catalog."C",
    since text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL COLLATE pg_catalog."C",
    line_hash text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    discarded bigint DEFAULT 0 NOT NULL,
    closed_by bigint DEFAULT 0 NOT NULL,
    cells text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.revision (
    revision bigint NOT NULL
);
CREATE TABLE keybridge.rights_of_loaded (
);
CREATE TABLE keybridge.rights_of_read_only (
);
CREATE TABLE keybridge.routing_values (
    address text NOT NULL COLLATE pg_catalog."C",
    spelling text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.rules (
    attribute text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    valid_from text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    valid_to text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.run_coverage (
    run bigint NOT NULL,
    coverage text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.run_files (
    run bigint NOT NULL,
    "position" bigint NOT NULL,
    feed text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    name_shape text NOT NULL COLLATE pg_catalog."C",
    content_hash text NOT NULL COLLATE pg_catalog."C",
    modified text NOT NULL COLLATE pg_catalog."C",
    is_delivery bigint NOT NULL,
    rows_hash text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL,
    ends_its_last_line text NOT NULL COLLATE pg_catalog."C",
    headers text NOT NULL COLLATE pg_catalog."C",
    undone bigint NOT NULL,
    layout text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.runs (
    run bigint NOT NULL,
    feed text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    as_of text NOT NULL COLLATE pg_catalog."C",
    read bigint NOT NULL,
    inserted bigint NOT NULL,
    updated bigint NOT NULL,
    restored bigint NOT NULL,
    unchanged bigint NOT NULL,
    superseded bigint NOT NULL,
    filtered bigint NOT NULL,
    rejected bigint NOT NULL,
    deleted bigint NOT NULL,
    held bigint NOT NULL,
    seconds text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL COLLATE pg_catalog."C",
    reading text NOT NULL COLLATE pg_catalog."C",
    guard text NOT NULL COLLATE pg_catalog."C",
    message text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.slices (
    address text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL,
    file text NOT NULL COLLATE pg_catalog."C",
    modified text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.stretches (
    address text NOT NULL COLLATE pg_catalog."C",
    first_id text NOT NULL COLLATE pg_catalog."C",
    last_id text NOT NULL COLLATE pg_catalog."C",
    widest_gap text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.waits (
    feed text NOT NULL COLLATE pg_catalog."C",
    source_key text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL COLLATE pg_catalog."C"
);
CREATE VIEW ods.purchase AS
 SELECT c._source_key,
    j.doc,
    j.supplier,
    j.plant,
    j.day,
    j.amount,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM (keybridge.current_purchase c
     JOIN keybridge.journal_purchase j ON (((j._run = c._run) AND (j._source_key = c._source_key))));
CREATE VIEW ods.purchase_by_country AS
 SELECT r.country_code,
    c._source_key,
    j.doc,
    j.supplier,
    j.plant,
    j.day,
    j.amount,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM ((keybridge.current_purchase c
     JOIN keybridge.journal_purchase j ON (((j._run = c._run) AND (j._source_key = c._source_key))))
     LEFT JOIN ( SELECT holds_purchase._source_key,
            (NULLIF(holds_purchase.country, ''::text) COLLATE "default") AS country_code
           FROM keybridge.holds_purchase
          WHERE (holds_purchase.causes <> ''::text)
        UNION ALL
         SELECT purchase_loaded._source_key,
            ('AT'::text COLLATE "default") AS text
           FROM dwh_at.purchase_loaded
          WHERE (purchase_loaded._deleted_fg = 0)
        UNION ALL
         SELECT purchase_loaded._source_key,
            ('DE'::text COLLATE "default") AS text
           FROM dwh_de.purchase_loaded
          WHERE (purchase_loaded._deleted_fg = 0)
        UNION ALL
         SELECT purchase_loaded._source_key,
            ('HR'::text COLLATE "default") AS text
           FROM dwh_hr.purchase_loaded
          WHERE (purchase_loaded._deleted_fg = 0)) r ON ((r._source_key = c._source_key)))
  WHERE (c._deleted_fg = 0);
CREATE VIEW ods.supplier AS
 SELECT c._source_key,
    j.id,
    j.name,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM (keybridge.current_supplier c
     JOIN keybridge.journal_supplier j ON (((j._run = c._run) AND (j._source_key = c._source_key))));
CREATE VIEW ods.supplier_by_country AS
 SELECT r.country_code,
    c._source_key,
    j.id,
    j.name,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM ((keybridge.current_supplier c
     JOIN keybridge.journal_supplier j ON (((j._run = c._run) AND (j._source_key = c._source_key))))
     LEFT JOIN ( SELECT holds_supplier._source_key,
            (NULLIF(holds_supplier.country, ''::text) COLLATE "default") AS country_code
           FROM keybridge.holds_supplier
          WHERE (holds_supplier.causes <> ''::text)
        UNION ALL
         SELECT supplier_loaded._source_key,
            ('AT'::text COLLATE "default") AS text
           FROM dwh_at.supplier_loaded
          WHERE (supplier_loaded._deleted_fg = 0)
        UNION ALL
         SELECT supplier_loaded._source_key,
            ('DE'::text COLLATE "default") AS text
           FROM dwh_de.supplier_loaded
          WHERE (supplier_loaded._deleted_fg = 0)
        UNION ALL
         SELECT supplier_loaded._source_key,
            ('HR'::text COLLATE "default") AS text
           FROM dwh_hr.supplier_loaded
          WHERE (supplier_loaded._deleted_fg = 0)) r ON ((r._source_key = c._source_key)))
  WHERE (c._deleted_fg = 0);
CREATE VIEW ref.codes AS
 SELECT (NULLIF(codes.domain, ''::text) COLLATE "default") AS domain,
    (NULLIF(codes.partner, ''::text) COLLATE "default") AS partner,
    (NULLIF(codes.code, ''::text) COLLATE "default") AS code,
    (NULLIF(codes.id, ''::text) COLLATE "default") AS id,
    (NULLIF(codes.note, ''::text) COLLATE "default") AS note
   FROM keybridge.codes
 OFFSET 0;
CREATE VIEW ref.countries AS
 SELECT (NULLIF(countries.country, ''::text) COLLATE "default") AS country,
    (NULLIF(countries.name, ''::text) COLLATE "default") AS name,
    (NULLIF(countries.languages, ''::text) COLLATE "default") AS languages,
    (NULLIF(countries.letter, ''::text) COLLATE "default") AS letter
   FROM keybridge.countries
 OFFSET 0;
CREATE VIEW ref.mappings AS
 SELECT (NULLIF(mappings.domain, ''::text) COLLATE "default") AS domain,
    (NULLIF(mappings.country, ''::text) COLLATE "default") AS country,
    (NULLIF(mappings.year, ''::text))::integer AS year,
    (NULLIF(mappings.new_id, ''::text) COLLATE "default") AS new_id,
    (NULLIF(mappings.old_id, ''::text) COLLATE "default") AS old_id,
    (NULLIF(mappings.role, ''::text) COLLATE "default") AS role,
    (NULLIF(mappings.note, ''::text) COLLATE "default") AS note
   FROM keybridge.mappings
 OFFSET 0;
CREATE VIEW ref.ranges AS
 SELECT (NULLIF(ranges.domain, ''::text) COLLATE "default") AS domain,
    (NULLIF(ranges.name, ''::text) COLLATE "default") AS name,
    (NULLIF(ranges."from", ''::text) COLLATE "default") AS "from",
    (NULLIF(ranges."to", ''::text) COLLATE "default") AS "to",
    (NULLIF(ranges.countries, ''::text) COLLATE "default") AS countries,
    (NULLIF(ranges.from_year, ''::text))::integer AS from_year,
    (NULLIF(ranges.to_year, ''::text))::integer AS to_year,
    (NULLIF(ranges.note, ''::text) COLLATE "default") AS note,
    (NULLIF(ranges.within, ''::text) COLLATE "default") AS within,
    (NULLIF(ranges.type, ''::text) COLLATE "default") AS type
   FROM keybridge.ranges
 OFFSET 0;
CREATE VIEW ref.rules AS
 SELECT (NULLIF(rules.attribute, ''::text) COLLATE "default") AS attribute,
    (NULLIF(rules.value, ''::text) COLLATE "default") AS value,
    (NULLIF(rules.valid_from, ''::text))::date AS valid_from,
    (NULLIF(rules.country, ''::text) COLLATE "default") AS country,
    (NULLIF(rules.valid_to, ''::text))::date AS valid_to
   FROM keybridge.rules
 OFFSET 0;
INSERT INTO dwh_at.supplier_loaded VALUES ('700001', 700001, 'Aspen SE', '700001', 0, '2026-01-02 00:00:00', NULL, 2);
INSERT INTO dwh_at.supplier_past VALUES ('700001', 700001, 'Aspen AG', '700001', 0, '1900-01-01 00:00:00', '2026-01-02 00:00:00');
INSERT INTO dwh_de.purchase_legacy VALUES ('1', 1, 1001, '10', '2019-05-01', 1000);
INSERT INTO dwh_de.purchase_legacy VALUES ('2', 2, 65934, '10', '2019-05-02', 500);
INSERT INTO dwh_de.purchase_legacy VALUES ('3', 3, 61200, '10', '2019-05-03', 7);
INSERT INTO dwh_de.purchase_loaded VALUES ('101', 101, 1001, '1000', '2026-01-05', 40.25, '101', '700001', 0, NULL, NULL, 3);
INSERT INTO dwh_de.purchase_loaded VALUES ('103', 103, -1, '1000', '2026-01-05', 3, '103', '700003', 0, NULL, NULL, 3);
INSERT INTO dwh_de.supplier_legacy VALUES ('1001', 1001, 'Aspen Foods');
INSERT INTO dwh_de.supplier_legacy VALUES ('1002', 1002, 'Beech Tools');
INSERT INTO dwh_de.supplier_legacy VALUES ('65934', 65934, 'Alder Packaging');
INSERT INTO dwh_de.supplier_loaded VALUES ('700001', 1001, 'Aspen SE', '700001', 0, '2026-01-02 00:00:00', '2026-01-01 00:00:00', 2);
INSERT INTO dwh_de.supplier_past VALUES ('700001', 1001, 'Aspen AG', '700001', 0, '2026-01-01 00:00:00', '2026-01-02 00:00:00');
INSERT INTO dwh_hr.purchase_legacy VALUES ('1', 1, 1001, '20', '2019-05-01', 70);
INSERT INTO dwh_hr.supplier_legacy VALUES ('1001', 1001, 'Jadran Vino');
INSERT INTO dwh_hr.supplier_loaded VALUES ('700001', 700001, 'Aspen SE', '700001', 0, '2026-01-02 00:00:00', NULL, 2);
INSERT INTO dwh_hr.supplier_past VALUES ('700001', 700001, 'Aspen AG', '700001', 0, '1900-01-01 00:00:00', '2026-01-02 00:00:00');
INSERT INTO keybridge.adoptions VALUES ('supplier', 'AT', '["public","kreditor"]', '{"id":{"name":"id","as_stored":true},"name":{"name":"name","as_stored":true}}', 'supplierAT');
INSERT INTO keybridge.change_rows VALUES (1, 1, 'countries', '', '{"country":"DE","name":"Germany"}');
INSERT INTO keybridge.change_rows VALUES (1, 2, 'countries', '', '{"country":"HR","name":"Croatia"}');
INSERT INTO keybridge.change_rows VALUES (1, 3, 'countries', '', '{"country":"AT","name":"Austria"}');
INSERT INTO keybridge.change_rows VALUES (2, 1, 'rules', '', '{"attribute":"plant","value":"1000","country":"DE"}');
INSERT INTO keybridge.change_rows VALUES (2, 2, 'rules', '', '{"attribute":"plant","value":"2000","country":"HR"}');
INSERT INTO keybridge.change_rows VALUES (3, 1, 'legacy DE supplier', '', '{"id":"1001","name":"Aspen Foods"}');
INSERT INTO keybridge.change_rows VALUES (3, 2, 'legacy DE supplier', '', '{"id":"1002","name":"Beech Tools"}');
INSERT INTO keybridge.change_rows VALUES (3, 3, 'legacy DE supplier', '', '{"id":"65934","name":"Alder Packaging"}');
INSERT INTO keybridge.change_rows VALUES (3, 4, 'legacy HR supplier', '', '{"id":"1001","name":"Jadran Vino"}');
INSERT INTO keybridge.change_rows VALUES (4, 1, 'legacy DE purchase', '', '{"doc":"1","supplier":"1001","plant":"10","day":"2019-05-01","amount":"1000"}');
INSERT INTO keybridge.change_rows VALUES (4, 2, 'legacy DE purchase', '', '{"doc":"2","supplier":"65934","plant":"10","day":"2019-05-02","amount":"500"}');
INSERT INTO keybridge.change_rows VALUES (4, 3, 'legacy DE purchase', '', '{"doc":"3","supplier":"61200","plant":"10","day":"2019-05-03","amount":"7"}');
INSERT INTO keybridge.change_rows VALUES (4, 4, 'legacy HR purchase', '', '{"doc":"1","supplier":"1001","plant":"20","day":"2019-05-01","amount":"70"}');
INSERT INTO keybridge.change_rows VALUES (5, 1, 'adoptions', '', '{"feed":"supplier","country":"AT","adopted":"[\"public\",\"kreditor\"]","columns":"{\"id\":{\"name\":\"id\",\"as_stored\":true},\"name\":{\"name\":\"name\",\"as_stored\":true}}"}');
INSERT INTO keybridge.change_rows VALUES (6, 1, 'historic IDs', '', '{"domain":"supplier","country":"HR","id":"9","label":"Listed Only"}');
INSERT INTO keybridge.change_rows VALUES (7, 1, 'mappings', '', '{"domain":"supplier","country":"DE","new_id":"700001","old_id":"1001","role":"main"}');
INSERT INTO keybridge.change_rows VALUES (8, 1, 'ranges', '', '{"domain":"supplier","name":"new","from":"700000","to":"799999"}');
INSERT INTO keybridge.change_rows VALUES (9, 1, 'decisions', '', '{"feed":"purchase","source_key":"103","country":"DE","decision":"unassigned","run":"3"}');
INSERT INTO keybridge.change_rows VALUES (9, 2, 'waiting rows', '{"feed":"purchase","source_key":"103"}', '');
INSERT INTO keybridge.change_rows VALUES (10, 1, 'decisions', '', '{"feed":"purchase","source_key":"104","country":"DE","decision":"discarded","run":"3"}');
INSERT INTO keybridge.change_rows VALUES (11, 1, 'definition', '{"definition":"domains.supplier.leading_zeros = \"ignore\"\ndomains.supplier.stored_as = \"integer\"\ndomains.document.leading_zeros = \"ignore\"\ndomains.document.stored_as = \"bigint\"\nfeeds.supplier.kind = \"master\"\nfeeds.supplier.source = \"supplier.csv\"\nfeeds.supplier.mode = \"full\"\nfeeds.supplier.key = [\"id\"]\nfeeds.supplier.country = \"all\"\nfeeds.supplier.label = \"name\"\nfeeds.supplier.columns.id = { domain = \"supplier\" }\nfeeds.supplier.columns.name = \"text\"\nfeeds.purchase.kind = \"fact\"\nfeeds.purchase.release = \"manual\"\nfeeds.purchase.source = \"purchase.csv\"\nfeeds.purchase.mode = \"full\"\nfeeds.purchase.window = \"all\"\nfeeds.purchase.key = [\"doc\"]\nfeeds.purchase.country = { rule = \"plant\", column = \"plant\", date = \"day\" }\nfeeds.purchase.amount = { column = \"amount\" }\nfeeds.purchase.columns.doc = { domain = \"document\" }\nfeeds.purchase.columns.supplier = { references = \"supplier\", missing = \"hold\" }\nfeeds.purchase.columns.plant = \"text\"\nfeeds.purchase.columns.day = \"date\"\nfeeds.purchase.columns.amount = \"decimal\"\n"}', '{"definition":"approval = true\ndomains.supplier.leading_zeros = \"ignore\"\ndomains.supplier.stored_as = \"integer\"\ndomains.document.leading_zeros = \"ignore\"\ndomains.document.stored_as = \"bigint\"\nfeeds.supplier.kind = \"master\"\nfeeds.supplier.source = \"supplier.csv\"\nfeeds.supplier.mode = \"full\"\nfeeds.supplier.key = [\"id\"]\nfeeds.supplier.country = \"all\"\nfeeds.supplier.label = \"name\"\nfeeds.supplier.columns.id = { domain = \"supplier\" }\nfeeds.supplier.columns.name = \"text\"\nfeeds.purchase.kind = \"fact\"\nfeeds.purchase.release = \"manual\"\nfeeds.purchase.source = \"purchase.csv\"\nfeeds.purchase.mode = \"full\"\nfeeds.purchase.window = \"all\"\nfeeds.purchase.key = [\"doc\"]\nfeeds.purchase.country = { rule = \"plant\", column = \"plant\", date = \"day\" }\nfeeds.purchase.amount = { column = \"amount\" }\nfeeds.purchase.columns.doc = { domain = \"document\" }\nfeeds.purchase.columns.supplier = { references = \"supplier\", missing = \"hold\" }\nfeeds.purchase.columns.plant = \"text\"\nfeeds.purchase.columns.day = \"date\"\nfeeds.purchase.columns.amount = \"decimal\"\n"}');
INSERT INTO keybridge.change_rows VALUES (12, 1, 'countries', '', '{"country":"RS","name":"Serbia"}');
INSERT INTO keybridge.changes VALUES (1, 'committed', '2026-02-01 14:01:12.88589', 'fixture', 'import countries', 'test', 3, '{"undoes":null,"summary":"import countries","notes":["text, UTF-8, separator \",\", header on line 1"],"added":3,"changed":0,"removed":0,"edits":[{"table":"countries","before":null,"after":[["country","DE"],["name","Germany"]]},{"table":"countries","before":null,"after":[["country","HR"],["name","Croatia"]]},{"table":"countries","before":null,"after":[["country","AT"],["name","Austria"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (2, 'committed', '2026-02-01 14:01:13.039503', 'fixture', 'import rules', 'test', 2, '{"undoes":null,"summary":"import rules","notes":["text, UTF-8, separator \",\", header on line 1"],"added":2,"changed":0,"removed":0,"edits":[{"table":"rules","before":null,"after":[["attribute","plant"],["value","1000"],["country","DE"]]},{"table":"rules","before":null,"after":[["attribute","plant"],["value","2000"],["country","HR"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (3, 'committed', '2026-02-01 14:01:13.1423', 'fixture', 'import supplier history', '', 4, '{"undoes":null,"summary":"import supplier history","notes":["text, UTF-8, separator \",\", header on line 1"],"added":4,"changed":0,"removed":0,"edits":[{"table":"legacy DE supplier","before":null,"after":[["id","1001"],["name","Aspen Foods"]]},{"table":"legacy DE supplier","before":null,"after":[["id","1002"],["name","Beech Tools"]]},{"table":"legacy DE supplier","before":null,"after":[["id","65934"],["name","Alder Packaging"]]},{"table":"legacy HR supplier","before":null,"after":[["id","1001"],["name","Jadran Vino"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (4, 'committed', '2026-02-01 14:01:13.243214', 'fixture', 'import purchase history', '', 4, '{"undoes":null,"summary":"import purchase history","notes":["text, UTF-8, separator \",\", header on line 1"],"added":4,"changed":0,"removed":0,"edits":[{"table":"legacy DE purchase","before":null,"after":[["doc","1"],["supplier","1001"],["plant","10"],["day","2019-05-01"],["amount","1000"]]},{"table":"legacy DE purchase","before":null,"after":[["doc","2"],["supplier","65934"],["plant","10"],["day","2019-05-02"],["amount","500"]]},{"table":"legacy DE purchase","before":null,"after":[["doc","3"],["supplier","61200"],["plant","10"],["day","2019-05-03"],["amount","7"]]},{"table":"legacy HR purchase","before":null,"after":[["doc","1"],["supplier","1001"],["plant","20"],["day","2019-05-01"],["amount","70"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (5, 'committed', '2026-02-01 14:01:13.338619', 'fixture', 'adopt public.kreditor as AT''s supplier history', '', 1, '{"undoes":null,"summary":"adopt public.kreditor as AT''s supplier history","notes":[],"added":1,"changed":0,"removed":0,"edits":[{"table":"adoptions","before":null,"after":[["feed","supplier"],["country","AT"],["adopted","[\"public\",\"kreditor\"]"],["columns","{\"id\":{\"name\":\"id\",\"as_stored\":true},\"name\":{\"name\":\"name\",\"as_stored\":true}}"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (6, 'committed', '2026-02-01 14:01:13.479168', 'fixture', 'import historic supplier IDs', '', 1, '{"undoes":null,"summary":"import historic supplier IDs","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"historic IDs","before":null,"after":[["domain","supplier"],["country","HR"],["id","9"],["label","Listed Only"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (7, 'committed', '2026-02-01 14:01:13.534327', 'fixture', 'import mappings', 'test', 1, '{"undoes":null,"summary":"import mappings","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"mappings","before":null,"after":[["domain","supplier"],["country","DE"],["new_id","700001"],["old_id","1001"],["role","main"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (8, 'committed', '2026-02-01 14:01:13.625686', 'fixture', 'import ranges', 'test', 1, '{"undoes":null,"summary":"import ranges","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"ranges","before":null,"after":[["domain","supplier"],["name","new"],["from","700000"],["to","799999"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (9, 'committed', '2026-02-01 14:01:14.135895', 'fixture', 'release as unassigned: 1 held row', 'test', 2, '{"undoes":null,"summary":"release as unassigned: 1 held row","notes":[],"added":1,"changed":0,"removed":1,"edits":[{"table":"decisions","before":null,"after":[["feed","purchase"],["source_key","103"],["country","DE"],["decision","unassigned"],["run","3"]]},{"table":"waiting rows","before":[["feed","purchase"],["source_key","103"]],"after":null}],"findings":[],"preview":{"released":1,"moved":0,"withdrawn":0,"added":0,"flows":[{"feed":"purchase","from":"held","to":"DE","rows":1,"amounts":{"":"3"}}]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (10, 'committed', '2026-02-01 14:01:14.236376', 'fixture', 'discard: 1 held row', 'test', 1, '{"undoes":null,"summary":"discard: 1 held row","notes":[],"added":1,"changed":0,"removed":0,"edits":[{"table":"decisions","before":null,"after":[["feed","purchase"],["source_key","104"],["country","DE"],["decision","discarded"],["run","3"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[{"feed":"purchase","from":"held","to":"discarded","rows":1,"amounts":{"":"4"}}]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (11, 'committed', '2026-02-01 14:01:14.298024', 'fixture', 'apply the definition', '', 1, '{"undoes":null,"summary":"apply the definition","notes":["set approval = true"],"added":0,"changed":1,"removed":0,"edits":[],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (12, 'proposed', '2026-02-01 14:01:14.413685', 'fixture', 'import countries', 'add Serbia', 1, '{"undoes":null,"summary":"import countries","notes":["pasted text, UTF-8, separator tab, no header"],"added":1,"changed":0,"removed":0,"edits":[{"table":"countries","before":null,"after":[["country","RS"],["name","Serbia"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":1,"flows":[{"feed":"supplier","from":"nowhere","to":"RS","rows":1,"amounts":{}}]}}', '', '', '');
INSERT INTO keybridge.commits VALUES (1, '3b0b4dc348698494', '2026-02-01 14:01:12.88589', '{"everything":true,"feeds":{}}');
INSERT INTO keybridge.commits VALUES (2, '611e4bc64fe9d7ae', '2026-02-01 14:01:13.039503', '');
INSERT INTO keybridge.commits VALUES (3, '2a85db7601726628', '2026-02-01 14:01:13.1423', '{"everything":false,"feeds":{"supplier":{"whole":false,"keys":"","legacy":["DE","HR"]}}}');
INSERT INTO keybridge.commits VALUES (4, '1c995734eccf4bb4', '2026-02-01 14:01:13.243214', '{"everything":false,"feeds":{"purchase":{"whole":false,"keys":"","legacy":["DE","HR"]}}}');
INSERT INTO keybridge.commits VALUES (5, '68e8246aec19a6a2', '2026-02-01 14:01:13.338619', '{"everything":true,"feeds":{}}');
INSERT INTO keybridge.commits VALUES (6, '9fd744eda31b42f6', '2026-02-01 14:01:13.479168', '');
INSERT INTO keybridge.commits VALUES (7, '83d8dd2f2c638b50', '2026-02-01 14:01:13.534327', '{"everything":false,"feeds":{"purchase":{"whole":false,"keys":"","legacy":["DE"]},"supplier":{"whole":false,"keys":"","legacy":["DE"]}}}');
INSERT INTO keybridge.commits VALUES (8, 'bd56ca8991038ba7', '2026-02-01 14:01:13.625686', '');
INSERT INTO keybridge.commits VALUES (9, '2a9d6b9ae7c1aac4', '2026-02-01 14:01:13.778789', '');
INSERT INTO keybridge.commits VALUES (10, '6faf1354c9b3fc90', '2026-02-01 14:01:13.797575', '{"everything":false,"feeds":{"supplier":{"whole":true,"keys":"","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (11, 'bb6da0b0881f7b7e', '2026-02-01 14:01:13.888119', '');
INSERT INTO keybridge.commits VALUES (12, 'ae0576932e13a6d8', '2026-02-01 14:01:13.895149', '{"everything":false,"feeds":{"supplier":{"whole":false,"keys":"6:700001","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (13, 'f56b4528e9c4f95d', '2026-02-01 14:01:14.04219', '');
INSERT INTO keybridge.commits VALUES (14, '362a0ecd5e27fc8d', '2026-02-01 14:01:14.05569', '{"everything":false,"feeds":{"purchase":{"whole":true,"keys":"","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (15, 'f9489c61512c7a3f', '2026-02-01 14:01:14.135895', '{"everything":false,"feeds":{"purchase":{"whole":false,"keys":"3:103","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (16, 'b8d4380190f3cb0f', '2026-02-01 14:01:14.236376', '{"everything":false,"feeds":{"purchase":{"whole":false,"keys":"3:104","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (17, '6e4d733fb2e362f4', '2026-02-01 14:01:14.298024', '{"everything":true,"feeds":{}}');
INSERT INTO keybridge.commits VALUES (18, 'd49d42f41c68658d', '2026-02-01 14:01:14.413685', '');
INSERT INTO keybridge.countries VALUES ('DE', 'Germany', '', '');
INSERT INTO keybridge.countries VALUES ('HR', 'Croatia', '', '');
INSERT INTO keybridge.countries VALUES ('AT', 'Austria', '', '');
INSERT INTO keybridge.current_purchase VALUES ('101', 3, 0, '860f9f2049fa0863194e491ecf1cc0aa', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.current_purchase VALUES ('102', 3, 0, '27d448661f8d8510c8afff6adce60866', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.current_purchase VALUES ('103', 3, 0, '76646b97731f35acfbc913cc6e8d69ac', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.current_purchase VALUES ('104', 3, 0, 'ab9c09c1acc35704a5d19c4f2c5b3dc9', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.current_supplier VALUES ('700001', 2, 0, '44f9867ce0891b693ae4ffea3f252e09', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.decisions VALUES ('purchase', '103', 'DE', 'unassigned', '3', 'purchase103');
INSERT INTO keybridge.decisions VALUES ('purchase', '104', 'DE', 'discarded', '3', 'purchase104');
INSERT INTO keybridge.held_totals VALUES ('purchaseinvalid~much', 'amount', '', '2026-01-05 00:00:00', 'purchase', 'invalid', 'much', '', 1, '0');
INSERT INTO keybridge.held_totals VALUES ('purchasemissing_master06700002DE', 'supplier', '', '2026-01-05 00:00:00', 'purchase', 'missing_master', '700002', 'DE', 1, '2');
INSERT INTO keybridge.held_totals VALUES ('purchase~', '', '', '2026-01-05 00:00:00', 'purchase', '', '', '', 1, '2');
INSERT INTO keybridge.held_totals VALUES ('purchasediscarded~DE', '', '', '2026-01-05 00:00:00', 'purchase', 'discarded', '', 'DE', 1, '4');
INSERT INTO keybridge.historic_ids VALUES ('supplierDE041002', '', 'supplierid', 'supplier', 'DE', '1002', 'Beech Tools', 1);
INSERT INTO keybridge.historic_ids VALUES ('documentDE011', '', 'purchasedoc', 'document', 'DE', '1', '', 1);
INSERT INTO keybridge.historic_ids VALUES ('documentDE012', '', 'purchasedoc', 'document', 'DE', '2', '', 1);
INSERT INTO keybridge.historic_ids VALUES ('documentDE013', '', 'purchasedoc', 'document', 'DE', '3', '', 1);
INSERT INTO keybridge.historic_ids VALUES ('documentHR011', '', 'purchasedoc', 'document', 'HR', '1', '', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierDE041001', '', 'purchasesupplier', 'supplier', 'DE', '1001', '', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierDE041001', '', 'supplierid', 'supplier', 'DE', '1001', 'Aspen Foods', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierDE0561200', '', 'purchasesupplier', 'supplier', 'DE', '61200', '', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierDE0565934', '', 'purchasesupplier', 'supplier', 'DE', '65934', '', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierDE0565934', '', 'supplierid', 'supplier', 'DE', '65934', 'Alder Packaging', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierHR041001', '', 'purchasesupplier', 'supplier', 'HR', '1001', '', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierHR041001', '', 'supplierid', 'supplier', 'HR', '1001', 'Jadran Vino', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierAT015', '', 'supplierid', 'supplier', 'AT', '5', 'Elm Trading', 1);
INSERT INTO keybridge.historic_ids VALUES ('supplierHR019', '', '', 'supplier', 'HR', '9', 'Listed Only', 1);
INSERT INTO keybridge.holds_purchase VALUES ('102', 'DE', 0, 'missing_master', '700002', 'supplier', '', 'missing_master', '2', '', '2026-01-05 00:00:00');
INSERT INTO keybridge.holds_purchase VALUES ('103', 'DE', 0, 'unassigned', '700003', 'supplier', '-1', '', '', '', '');
INSERT INTO keybridge.holds_purchase VALUES ('104', 'DE', 0, 'discarded', '', '', '', 'discarded', '4', '', '2026-01-05 00:00:00');
INSERT INTO keybridge.journal_purchase VALUES ('101', '101', '700001', '1000', '2026-01-05', 40.25, '2026-01-05 00:00:00', 0, '2026-01-05 00:00:00', NULL, 3, NULL, 1, 2, NULL);
INSERT INTO keybridge.journal_purchase VALUES ('102', '102', '700002', '1000', '2026-01-05', 2, '2026-01-05 00:00:00', 0, '2026-01-05 00:00:00', NULL, 3, NULL, 1, 3, NULL);
INSERT INTO keybridge.journal_purchase VALUES ('103', '103', '700003', '1000', '2026-01-05', 3, '2026-01-05 00:00:00', 0, '2026-01-05 00:00:00', NULL, 3, NULL, 1, 4, NULL);
INSERT INTO keybridge.journal_purchase VALUES ('104', '104', '700004', '1000', '2026-01-05', 4, '2026-01-05 00:00:00', 0, '2026-01-05 00:00:00', NULL, 3, NULL, 1, 5, NULL);
INSERT INTO keybridge.journal_supplier VALUES ('700001', '700001', 'Aspen AG', '2026-01-01 00:00:00', 0, '2026-01-01 00:00:00', NULL, 1, NULL, 1, 2, NULL);
INSERT INTO keybridge.journal_supplier VALUES ('700001', '700001', 'Aspen SE', '2026-01-02 00:00:00', 0, '2026-01-01 00:00:00', NULL, 2, 1, 1, 2, NULL);
INSERT INTO keybridge.mappings VALUES ('supplier', 'DE', '', '700001', '1001', 'main', '', 'supplierDE06700001', 'supplierDE041001');
INSERT INTO keybridge.meta VALUES ('format', '2');
INSERT INTO keybridge.meta VALUES ('definition', 'approval = true
domains.supplier.leading_zeros = "ignore"
domains.supplier.stored_as = "integer"
domains.document.leading_zeros = "ignore"
domains.document.stored_as = "bigint"
feeds.supplier.kind = "master"
feeds.supplier.source = "supplier.csv"
feeds.supplier.mode = "full"
feeds.supplier.key = ["id"]
feeds.supplier.country = "all"
feeds.supplier.label = "name"
feeds.supplier.columns.id = { domain = "supplier" }
feeds.supplier.columns.name = "text"
feeds.purchase.kind = "fact"
feeds.purchase.release = "manual"
feeds.purchase.source = "purchase.csv"
feeds.purchase.mode = "full"
feeds.purchase.window = "all"
feeds.purchase.key = ["doc"]
feeds.purchase.country = { rule = "plant", column = "plant", date = "day" }
feeds.purchase.amount = { column = "amount" }
feeds.purchase.columns.doc = { domain = "document" }
feeds.purchase.columns.supplier = { references = "supplier", missing = "hold" }
feeds.purchase.columns.plant = "text"
feeds.purchase.columns.day = "date"
feeds.purchase.columns.amount = "decimal"
');
INSERT INTO keybridge.objects VALUES ('keybridge', 'journal_supplier', 'TABLE', '9b63824eb33a98ae');
INSERT INTO keybridge.objects VALUES ('keybridge', 'current_supplier', 'TABLE', '33f811c3e73b3b1b');
INSERT INTO keybridge.objects VALUES ('keybridge', 'holds_supplier', 'TABLE', '2868f0e00d13e3f6');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_e5a466332bdc7c07', 'INDEX', '17fc676fd9149791');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'supplier_loaded', 'TABLE', '34edcbe5d4da2c7a');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'by_4a808ade904b0a41', 'INDEX', 'dda1e29f9f456040');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'supplier_past', 'TABLE', '5596b0a77a911731');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'by_f22afd28737fa02b', 'INDEX', 'a7c944a212e287c5');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'by_cfe9dcf7ecb75417', 'INDEX', 'beecb039396d9633');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'supplier_loaded', 'TABLE', 'c75518423473bff2');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_6cfbc288e4f2a05a', 'INDEX', '5a61cfac3ab8c40f');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'supplier_past', 'TABLE', 'ddb02668a365ee22');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_7025d1a5dc76e6fd', 'INDEX', '4135a257ffa244fc');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_f100522bcb0e789a', 'INDEX', '264d06d94133223a');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'supplier_legacy', 'TABLE', '51f24ea8740e0f8d');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_ab54db929cb9ff8c', 'INDEX', 'bb0127a73fa8d27a');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'supplier_loaded', 'TABLE', '5f9a518a756b7baf');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'by_67ce715fc7ad5203', 'INDEX', 'b7ff26e02ce57652');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'supplier_past', 'TABLE', '89aad89a0b0400f3');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'by_a3da3a3b73376873', 'INDEX', '32966e8ec4be0c7f');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'by_e65aa20860fee6dd', 'INDEX', '1ac6d87b5dd5a2bd');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'supplier_legacy', 'TABLE', '26515e62ce7d6001');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'by_45077307419cdee3', 'INDEX', '68f0d9ac537a1bb2');
INSERT INTO keybridge.objects VALUES ('keybridge', 'journal_purchase', 'TABLE', '2b4bb02dd0ef450b');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_a1d48b9b4fb46e34', 'INDEX', '47457c9f1a421271');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_181c92adf0b9a9b2', 'INDEX', '64a7c61007d0bf91');
INSERT INTO keybridge.objects VALUES ('keybridge', 'current_purchase', 'TABLE', '477ea70c945ab272');
INSERT INTO keybridge.objects VALUES ('keybridge', 'holds_purchase', 'TABLE', '804a02fe29cd4099');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_3b2648ad9454a4f2', 'INDEX', 'ab77b43bf953f71f');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'purchase_loaded', 'TABLE', '4440ab5e46bd10cb');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'purchase_legacy', 'TABLE', '3534de4d690a4ba7');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'by_7b795b6c9448c3b8', 'INDEX', '375225f009d22a91');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'purchase_loaded', 'TABLE', '3390f316f9c85c16');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'purchase_legacy', 'TABLE', '8b5be3a507fe4ab8');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_a3dfc8fa2e614b5a', 'INDEX', '4540b05b3c493670');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'purchase_loaded', 'TABLE', '9d8a8272fe1c5c5f');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'purchase_legacy', 'TABLE', '23365abdc05af78e');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'by_eaaa232bb5e87117', 'INDEX', '20d546e01e62ff99');
INSERT INTO keybridge.objects VALUES ('ref', 'countries', 'VIEW', '53b5cf1dd2d27676');
INSERT INTO keybridge.objects VALUES ('ref', 'rules', 'VIEW', '494c88c4c87330b4');
INSERT INTO keybridge.objects VALUES ('ref', 'mappings', 'VIEW', 'aacecb66ddf33a11');
INSERT INTO keybridge.objects VALUES ('ref', 'ranges', 'VIEW', 'ea4e21c1a19bc721');
INSERT INTO keybridge.objects VALUES ('ref', 'codes', 'VIEW', 'fbd8bea1fa864b62');
INSERT INTO keybridge.objects VALUES ('dwh', 'supplier', 'VIEW', 'fb3dc115ffc26cd4');
INSERT INTO keybridge.objects VALUES ('dwh', 'supplier_held', 'VIEW', '437fd052db8aa2ab');
INSERT INTO keybridge.objects VALUES ('ods', 'supplier', 'VIEW', 'a88c1d1fe99c5ca5');
INSERT INTO keybridge.objects VALUES ('ods', 'supplier_by_country', 'VIEW', 'cf52fba36b753a11');
INSERT INTO keybridge.objects VALUES ('dwh', 'supplier_versions', 'VIEW', 'b64893b7ef11e008');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'supplier', 'VIEW', '85826ce2bfa442c1');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'supplier_legacy', 'VIEW', 'e989ea0b233ad924');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'supplier', 'VIEW', '87db21cbdc5f9bde');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'supplier', 'VIEW', 'b76823f7098569ab');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'supplier_as_adopted', 'VIEW', '70fab2e142325dec');
INSERT INTO keybridge.objects VALUES ('dwh', 'purchase', 'VIEW', '086a7ac194f1b714');
INSERT INTO keybridge.objects VALUES ('dwh', 'purchase_held', 'VIEW', '43f7ccede093139f');
INSERT INTO keybridge.objects VALUES ('ods', 'purchase', 'VIEW', '8461f712ba866750');
INSERT INTO keybridge.objects VALUES ('ods', 'purchase_by_country', 'VIEW', '694db53755410630');
INSERT INTO keybridge.objects VALUES ('dwh_at', 'purchase', 'VIEW', 'fd79413d8c28d362');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'purchase', 'VIEW', '9f9c574ac844ada5');
INSERT INTO keybridge.objects VALUES ('dwh_hr', 'purchase', 'VIEW', '5556c139983ae617');
INSERT INTO keybridge.ranges VALUES ('supplier', 'new', '700000', '799999', '', '', '', '', 'suppliernew', '', '');
INSERT INTO keybridge.rejects VALUES (3, 1, 'purchase', '105', 'invalid', 'extract.csv', 6, 'amount', 'much', '"much" is not a number', '2026-01-05 00:00:00', 'purchase105', '', 0, 0, '{"part":0,"file_slice":"","cells":{"amount":"much","day":"2026-01-05","doc":"105","plant":"1000","supplier":"700005"},"unreadable":["amount"]}');
INSERT INTO keybridge.revision VALUES (18);
INSERT INTO keybridge.routing_values VALUES ('purchase1000', '1000');
INSERT INTO keybridge.rules VALUES ('plant', '1000', '', 'DE', '', 'plant041000');
INSERT INTO keybridge.rules VALUES ('plant', '2000', '', 'HR', '', 'plant042000');
INSERT INTO keybridge.run_coverage VALUES (1, '{"extent":"all","idle":{}}');
INSERT INTO keybridge.run_coverage VALUES (2, '{"extent":"all","idle":{}}');
INSERT INTO keybridge.run_coverage VALUES (3, '{"extent":"all","idle":{}}');
INSERT INTO keybridge.run_files VALUES (1, 1, 'supplier', 'extract.csv', 'extract.csv', '424a3a209d0e0f03d386ad64750ec05e', '2026-02-01 14:01:13.65473', 1, '930b2f1bfc2ed5073627f369565c53f4', 1, '1', '["id","name"]', 0, '');
INSERT INTO keybridge.run_files VALUES (2, 1, 'supplier', 'extract.csv', 'extract.csv', 'aead602ba9fc7a4c5f1759da28100108', '2026-02-01 14:01:13.84273', 1, '44f9867ce0891b693ae4ffea3f252e09', 1, '1', '["id","name"]', 0, '');
INSERT INTO keybridge.run_files VALUES (3, 1, 'purchase', 'extract.csv', 'extract.csv', 'a3b5b2eb0eb2e36ac35555c592505fdf', '2026-02-01 14:01:13.96273', 1, '62279983b09b1249a7af86311efe8a42', 5, '1', '["doc","supplier","plant","day","amount"]', 0, '');
INSERT INTO keybridge.runs VALUES (1, 'supplier', 'loaded', '2026-01-01 00:00:00', 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, '0.1', 'fixture', 'extract.csv', 'text, UTF-8, separator ",", header on line 1', '', '', '{"files":["./extract.csv"],"as_of":"2026-01-01 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge.runs VALUES (2, 'supplier', 'loaded', '2026-01-02 00:00:00', 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, '0.1', 'fixture', 'extract.csv', 'text, UTF-8, separator ",", header on line 1', '', '', '{"files":["./extract.csv"],"as_of":"2026-01-02 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge.runs VALUES (3, 'purchase', 'loaded', '2026-01-05 00:00:00', 5, 4, 0, 0, 0, 0, 0, 1, 0, 3, '0.1', 'fixture', 'extract.csv', 'text, UTF-8, separator ",", header on line 1, decimal mark "."', '', '', '{"files":["./extract.csv"],"as_of":"2026-01-05 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge.stand_ins VALUES ('supplierDE-1', 'supplier', 'DE', '-1', '', 1);
INSERT INTO keybridge.waits VALUES ('purchase', '102', 'purchase102');
INSERT INTO keybridge.waits VALUES ('purchase', '104', 'purchase104');
INSERT INTO public.kreditor VALUES (5, 'Elm Trading');
ALTER TABLE ONLY dwh_at.supplier_loaded
    ADD CONSTRAINT key_1e91a0efd03d8894 PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_at.purchase_loaded
    ADD CONSTRAINT key_8760e296abca3f4f PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_at.supplier_past
    ADD CONSTRAINT key_d2a7b87edd590d4a PRIMARY KEY (_valid_to, _source_key);
ALTER TABLE ONLY dwh_at.purchase_legacy
    ADD CONSTRAINT purchase_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.purchase_loaded
    ADD CONSTRAINT key_35fa6b62a48c5fa4 PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.supplier_past
    ADD CONSTRAINT key_7b2606358155b390 PRIMARY KEY (_valid_to, _source_key);
ALTER TABLE ONLY dwh_de.supplier_loaded
    ADD CONSTRAINT key_ce1d19290c81195c PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.purchase_legacy
    ADD CONSTRAINT purchase_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.supplier_legacy
    ADD CONSTRAINT supplier_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_hr.supplier_past
    ADD CONSTRAINT key_30293361d0271cd0 PRIMARY KEY (_valid_to, _source_key);
ALTER TABLE ONLY dwh_hr.supplier_loaded
    ADD CONSTRAINT key_516f0fadef47aee4 PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_hr.purchase_loaded
    ADD CONSTRAINT key_9c50e08f6f7cead6 PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_hr.purchase_legacy
    ADD CONSTRAINT purchase_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_hr.supplier_legacy
    ADD CONSTRAINT supplier_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY keybridge.adoptions
    ADD CONSTRAINT adoptions_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.change_rows
    ADD CONSTRAINT change_rows_pkey PRIMARY KEY (change, "position");
ALTER TABLE ONLY keybridge.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (change);
ALTER TABLE ONLY keybridge.codes
    ADD CONSTRAINT codes_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (revision);
ALTER TABLE ONLY keybridge.countries
    ADD CONSTRAINT countries_pkey PRIMARY KEY (country);
ALTER TABLE ONLY keybridge.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (address, country);
ALTER TABLE ONLY keybridge.emptied_cells
    ADD CONSTRAINT emptied_cells_pkey PRIMARY KEY (address, column_name, run);
ALTER TABLE ONLY keybridge.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (feed, country, record);
ALTER TABLE ONLY keybridge.held_notes
    ADD CONSTRAINT held_notes_pkey PRIMARY KEY (address);
ALTER TABLE ONLY keybridge.held_totals
    ADD CONSTRAINT held_totals_pkey PRIMARY KEY (address, subject, currency, since);
ALTER TABLE ONLY keybridge.historic_ids
    ADD CONSTRAINT historic_ids_pkey PRIMARY KEY (address, year, origin);
ALTER TABLE ONLY keybridge.holds_purchase
    ADD CONSTRAINT key_23cf8e45efc72f12 PRIMARY KEY (_source_key, country, "position");
ALTER TABLE ONLY keybridge.journal_purchase
    ADD CONSTRAINT key_7e7af487108f793b PRIMARY KEY (_run, _source_key);
ALTER TABLE ONLY keybridge.journal_supplier
    ADD CONSTRAINT key_80a27978f8089e2d PRIMARY KEY (_run, _source_key);
ALTER TABLE ONLY keybridge.current_supplier
    ADD CONSTRAINT key_ca01490910718e51 PRIMARY KEY (_source_key);
ALTER TABLE ONLY keybridge.current_purchase
    ADD CONSTRAINT key_f02b5664ea650ef7 PRIMARY KEY (_source_key);
ALTER TABLE ONLY keybridge.holds_supplier
    ADD CONSTRAINT key_f66b61f1d02de65a PRIMARY KEY (_source_key, country, "position");
ALTER TABLE ONLY keybridge.known_lines
    ADD CONSTRAINT known_lines_pkey PRIMARY KEY (feed, kind, "position");
ALTER TABLE ONLY keybridge.mappings
    ADD CONSTRAINT mappings_pkey PRIMARY KEY (new_address, year, old_address);
ALTER TABLE ONLY keybridge.mends
    ADD CONSTRAINT mends_pkey PRIMARY KEY (address, column_name, run);
ALTER TABLE ONLY keybridge.meta
    ADD CONSTRAINT meta_pkey PRIMARY KEY (name);
ALTER TABLE ONLY keybridge.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (schema_name, name);
ALTER TABLE ONLY keybridge.purges
    ADD CONSTRAINT purges_pkey PRIMARY KEY (feed);
ALTER TABLE ONLY keybridge.ranges
    ADD CONSTRAINT ranges_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (domain, country, year, old_id, new_id);
ALTER TABLE ONLY keybridge.reject_lines
    ADD CONSTRAINT reject_lines_pkey PRIMARY KEY (run, "position");
ALTER TABLE ONLY keybridge.rejects
    ADD CONSTRAINT rejects_pkey PRIMARY KEY (run, "position");
ALTER TABLE ONLY keybridge.revision
    ADD CONSTRAINT revision_pkey PRIMARY KEY (revision);
ALTER TABLE ONLY keybridge.routing_values
    ADD CONSTRAINT routing_values_pkey PRIMARY KEY (address, spelling);
ALTER TABLE ONLY keybridge.rules
    ADD CONSTRAINT rules_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.run_coverage
    ADD CONSTRAINT run_coverage_pkey PRIMARY KEY (run);
ALTER TABLE ONLY keybridge.run_files
    ADD CONSTRAINT run_files_pkey PRIMARY KEY (run, "position");
ALTER TABLE ONLY keybridge.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (run);
ALTER TABLE ONLY keybridge.slices
    ADD CONSTRAINT slices_pkey PRIMARY KEY (address, run);
ALTER TABLE ONLY keybridge.stand_ins
    ADD CONSTRAINT stand_ins_pkey PRIMARY KEY (address);
ALTER TABLE ONLY keybridge.stretches
    ADD CONSTRAINT stretches_pkey PRIMARY KEY (address);
ALTER TABLE ONLY keybridge.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (address);
CREATE INDEX by_4a808ade904b0a41 ON dwh_at.supplier_loaded USING btree (id);
CREATE INDEX by_7b795b6c9448c3b8 ON dwh_at.purchase_legacy USING btree (doc);
CREATE INDEX by_cfe9dcf7ecb75417 ON dwh_at.supplier_past USING btree (id);
CREATE INDEX by_f22afd28737fa02b ON dwh_at.supplier_past USING btree (_source_key);
CREATE INDEX by_6cfbc288e4f2a05a ON dwh_de.supplier_loaded USING btree (id);
CREATE INDEX by_7025d1a5dc76e6fd ON dwh_de.supplier_past USING btree (_source_key);
CREATE INDEX by_a3dfc8fa2e614b5a ON dwh_de.purchase_legacy USING btree (doc);
CREATE INDEX by_ab54db929cb9ff8c ON dwh_de.supplier_legacy USING btree (id);
CREATE INDEX by_f100522bcb0e789a ON dwh_de.supplier_past USING btree (id);
CREATE INDEX by_45077307419cdee3 ON dwh_hr.supplier_legacy USING btree (id);
CREATE INDEX by_67ce715fc7ad5203 ON dwh_hr.supplier_loaded USING btree (id);
CREATE INDEX by_a3da3a3b73376873 ON dwh_hr.supplier_past USING btree (_source_key);
CREATE INDEX by_e65aa20860fee6dd ON dwh_hr.supplier_past USING btree (id);
CREATE INDEX by_eaaa232bb5e87117 ON dwh_hr.purchase_legacy USING btree (doc);
CREATE INDEX by_181c92adf0b9a9b2 ON keybridge.journal_purchase USING btree (plant);
CREATE INDEX by_3b2648ad9454a4f2 ON keybridge.holds_purchase USING btree (value, country, _source_key);
CREATE INDEX by_a1d48b9b4fb46e34 ON keybridge.journal_purchase USING btree (supplier);
CREATE INDEX by_e5a466332bdc7c07 ON keybridge.holds_supplier USING btree (value, country, _source_key);
CREATE INDEX codes_by_id ON keybridge.codes USING btree (id_address);
CREATE UNIQUE INDEX mappings_by_old_id ON keybridge.mappings USING btree (old_id, domain, country, year);
CREATE UNIQUE INDEX mappings_by_target ON keybridge.mappings USING btree (old_address, year);
CREATE INDEX rejects_by_key ON keybridge.rejects USING btree (address);
CREATE INDEX rejects_discarded ON keybridge.rejects USING btree (feed) WHERE (discarded = 1);
CREATE INDEX run_files_by_content ON keybridge.run_files USING btree (content_hash);
CREATE INDEX run_files_by_feed ON keybridge.run_files USING btree (feed, run);
CREATE INDEX run_files_by_layout ON keybridge.run_files USING btree (feed, layout, run);
CREATE INDEX run_files_by_name ON keybridge.run_files USING btree (name, feed, run);
CREATE INDEX run_files_by_rows ON keybridge.run_files USING btree (rows_hash);
CREATE INDEX run_files_by_shape ON keybridge.run_files USING btree (name_shape, feed, run);
CREATE INDEX run_files_delivered ON keybridge.run_files USING btree (feed, run) WHERE (is_delivery = 1);
CREATE INDEX runs_by_feed ON keybridge.runs USING btree (feed, run);
CREATE INDEX slices_by_run ON keybridge.slices USING btree (run);
CREATE INDEX stand_ins_by_feed ON keybridge.stand_ins USING btree (feed, country);
