-- The rules of one level or both, and if a class is named, only those with it on either side.
-- Fees are no goods, so their rules are left out. If `discreet`, so are all that may not be named.
-- Without a taxonomy the two levels are the same, and products' names stand for their ids.
-- Grain: level, body, head. Lawrence et al. (2001), Table I.
with hidden as (
    select
        subclasses.class,
        subclasses.subclass,
        unnamed.level
    from {{ ref('subclasses') }} as subclasses
    inner join {{ ref('unnamed_groups') }} as unnamed
        on unnamed.group_key = case unnamed.level when 'class' then subclasses.class_key else subclasses.subclass_key end
    where {{ 'true' if discreet else 'unnamed.is_fees' }}
)

select
    rules.level,
    {% for side in ['body', 'head'] %}
    {{ side }}.class_label as {{ side }}_class,
    {{ 'rules.' ~ side ~ '_subclass' if 'class' in columns and 'subclass' in columns else 'cast(null as varchar)' }} as {{ side }}_subclass,
    {% endfor %}
    rules.customers,
    rules.support,
    rules.confidence,
    rules.lift
from {{ ref('rules') }} as rules
inner join {{ ref('classes') }} as body on rules.body_class = body.class
inner join {{ ref('classes') }} as head on rules.head_class = head.class
where
    rules.level in ({{ levels | literal }})
    {% for side in ['body', 'head'] %}
    and not exists (
        select 1
        from hidden
        where
            hidden.level = rules.level
            and hidden.class = rules.{{ side }}_class
            and hidden.subclass = coalesce(rules.{{ side }}_subclass, hidden.subclass)
    )
    {% endfor %}
    {% if in_class is not none %}
    and ({{ named('rules.body_class', [in_class]) }} or {{ named('rules.head_class', [in_class]) }})
    {% endif %}
