//! Every key of a delta: its Rust type, its shape and its meaning.

use rocsmith_base::record;
use rocsmith_base::yaml::Shape::{Any, Bool, Either, List, Named, Text};
use rocsmith_base::yaml::{Entries, Lenient, Located, Part, Unused};

use crate::read::keys::ID;

record! {
    pub struct Delta as "a delta" => {
        /// What the delta adds.
        "Addition" => addition: Vec<Part> = List(&PanelEntry::SHAPE);
        /// What the delta removes.
        "Deletion" => deletion: Vec<Part> = List(&PanelEntry::SHAPE);
        /// What the delta changes.
        "Modification" => modification: Vec<Part> = List(&PanelEntry::SHAPE);
    }

    pub struct PanelEntry as "a delta's entry" => {
        /// The panel that the entry is about.
        "Panel Config" => panel: PanelName = PanelName::SHAPE, required;
        /// The tables that the entry is about. The `metric_table` level may be left out.
        metric_tables: Vec<Part> = List(&Either(&TableEntry::SHAPE, &WrappedTable::SHAPE));
        /// The one table that the entry is about.
        metric_table: Option<Part> = TableEntry::SHAPE;
        /// Each metric's description, by its name.
        metric_descriptions: Entries<Part> = Named(&Any);
        /// `{file, content}` to add a panel, or `true` to delete it.
        whole_panel: Option<Part> = Either(&WholePanel::SHAPE, &Bool);
        /// Changes that no other key can say.
        paths: Vec<Lenient<PathEntry>> = List(&PathEntry::SHAPE);
    }

    pub struct PanelName as "an entry's `Panel Config`" => {
        /// The panel's id.
        id: Located<u32> = ID, required;
        /// The panel's title, for the reader.
        title: Unused = Text;
    }

    pub struct WrappedTable as "an item of `metric_tables`" => {
        /// The table.
        metric_table: Part = TableEntry::SHAPE, required;
    }

    pub struct TableEntry as "a delta's table" => {
        /// The table's id.
        id: Located<u32> = ID, required;
        /// The table's title, for the reader.
        title: Unused = Text;
        /// The metrics that the entry is about.
        metrics: Located<Vec<Part>> = List(&Either(&Named(&Any), &Text));
        /// The metrics of a whole new table.
        metric: Part = Named(&Any);
        /// The names of the table's metrics, in their new order.
        metric_order: Option<Located<Vec<String>>> = List(&Text);
        /// Each column's key and heading.
        header: Part = Named(&Text);
        /// The chart that is drawn on the command line.
        cli_style: Part = Text;
        /// The chart that is drawn in the terminal interface.
        tui_style: Part = Text;
        /// In old panels: the chart that is drawn.
        style: Part = Any;
        /// Whether several workloads can stand side by side.
        comparable: Part = Bool;
    }

    pub struct WholePanel as "`whole_panel`" => {
        /// The name of the panel's file.
        file: String = Text, required;
        /// All that the file holds.
        content: Part = Any, required;
    }

    pub struct PathEntry as "an item of `paths`" => {
        /// The panel's keys down to the target, with a table's id for its position.
        path: Located<Vec<String>> = List(&Text), required;
        /// The target's new value.
        value: Part = Any;
        /// The target's keys, in their new order.
        order: Option<Vec<String>> = List(&Text);
    }
}
