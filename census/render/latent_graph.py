"""Describe a model's row of `latent_graphs`."""

from census.render.document import Block, Items
from census.report.record import Lookup


def describe(result: Lookup, full: bool) -> list[Block]:
    if not (row := result.get("latent_graph")):
        return []
    lines = [f"The census has this model in latent_graphs, with the id {row['id']}."]
    if row["lost_by_projection"]:
        lines.append("With bidirected edges in place of the factors, its effects would not be identified.")
    if full:
        effects, whole = (row["effects_degree"] or "infinite", row["degree_up_to_sign"] or "infinite")
        lines.append(
            f"Its row: dimension {row['dimension']}; degree of the effects {effects}; degree up to sign {whole}; "
            f"latent-factor half-trek criterion {'met' if row['lf_htc'] else 'not met'}."
        )
    return [Items(lines)]
