//! The AMD GPU processors, and the resources of each that bound a kernel.

use std::fmt;

use crate::suggest::did_you_mean;

/// Processors that share an instruction encoding and a register model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Gfx8,
    /// Vega and CDNA 1.
    Gfx9,
    /// CDNA 2.
    Gfx90a,
    /// CDNA 3.
    Gfx942,
    /// CDNA 4.
    Gfx950,
    /// RDNA 1.
    Gfx10_1,
    /// RDNA 2.
    Gfx10_3,
    /// RDNA 3 and 3.5.
    Gfx11,
    /// RDNA 4.
    Gfx12,
    Gfx1250,
}

impl Family {
    /// Whether VGPRs and AGPRs are carved from one file.
    pub fn has_unified_registers(self) -> bool {
        matches!(self, Self::Gfx90a | Self::Gfx942 | Self::Gfx950)
    }

    /// Whether a work-group may span the two compute units of a work-group processor.
    pub fn has_wgp_mode(self) -> bool {
        (Self::Gfx10_1..=Self::Gfx12).contains(&self)
    }
}

/// A GPU processor, such as gfx942.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    pub name: &'static str,
    /// The low byte of an ELF header's `e_flags`.
    pub machine: u8,
    pub family: Family,
    /// Whether its VGPR file is half as large again as its family's usual one.
    large_vgpr_file: bool,
}

/// The vector registers of one SIMD, counted per lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VgprFile {
    pub size: u32,
    /// A wave is given a multiple of this many.
    pub granule: u32,
    /// The unit of the count in a kernel descriptor.
    pub descriptor_granule: u32,
}

const fn usual(name: &'static str, machine: u8, family: Family) -> Processor {
    Processor { name, machine, family, large_vgpr_file: false }
}

const fn large(name: &'static str, machine: u8, family: Family) -> Processor {
    Processor { name, machine, family, large_vgpr_file: true }
}

pub static PROCESSORS: &[Processor] = {
    use Family::*;
    &[
        usual("gfx801", 0x28, Gfx8),
        usual("gfx802", 0x29, Gfx8),
        usual("gfx803", 0x2a, Gfx8),
        usual("gfx805", 0x3c, Gfx8),
        usual("gfx810", 0x2b, Gfx8),
        usual("gfx900", 0x2c, Gfx9),
        usual("gfx902", 0x2d, Gfx9),
        usual("gfx904", 0x2e, Gfx9),
        usual("gfx906", 0x2f, Gfx9),
        usual("gfx908", 0x30, Gfx9),
        usual("gfx909", 0x31, Gfx9),
        usual("gfx90c", 0x32, Gfx9),
        usual("gfx9-generic", 0x51, Gfx9),
        usual("gfx90a", 0x3f, Gfx90a),
        // LLVM 21 dropped gfx940 and gfx941, but binaries for them exist.
        usual("gfx940", 0x40, Gfx942),
        usual("gfx941", 0x4b, Gfx942),
        usual("gfx942", 0x4c, Gfx942),
        usual("gfx9-4-generic", 0x5f, Gfx942),
        usual("gfx950", 0x4f, Gfx950),
        usual("gfx1010", 0x33, Gfx10_1),
        usual("gfx1011", 0x34, Gfx10_1),
        usual("gfx1012", 0x35, Gfx10_1),
        usual("gfx1013", 0x42, Gfx10_1),
        usual("gfx10-1-generic", 0x52, Gfx10_1),
        usual("gfx1030", 0x36, Gfx10_3),
        usual("gfx1031", 0x37, Gfx10_3),
        usual("gfx1032", 0x38, Gfx10_3),
        usual("gfx1033", 0x39, Gfx10_3),
        usual("gfx1034", 0x3e, Gfx10_3),
        usual("gfx1035", 0x3d, Gfx10_3),
        usual("gfx1036", 0x45, Gfx10_3),
        usual("gfx10-3-generic", 0x53, Gfx10_3),
        large("gfx1100", 0x41, Gfx11),
        large("gfx1101", 0x46, Gfx11),
        usual("gfx1102", 0x47, Gfx11),
        usual("gfx1103", 0x44, Gfx11),
        usual("gfx1150", 0x43, Gfx11),
        large("gfx1151", 0x4a, Gfx11),
        usual("gfx1152", 0x55, Gfx11),
        usual("gfx1153", 0x58, Gfx11),
        usual("gfx1154", 0x57, Gfx11),
        usual("gfx11-generic", 0x54, Gfx11),
        usual("gfx1170", 0x5d, Gfx11),
        usual("gfx1171", 0x5e, Gfx11),
        usual("gfx1172", 0x5c, Gfx11),
        usual("gfx11-7-generic", 0x62, Gfx11),
        large("gfx1200", 0x48, Gfx12),
        large("gfx1201", 0x4e, Gfx12),
        large("gfx12-generic", 0x59, Gfx12),
        usual("gfx1250", 0x49, Gfx1250),
        usual("gfx1251", 0x5a, Gfx1250),
        usual("gfx12-5-generic", 0x5b, Gfx1250),
    ]
};

/// Processors of which only the name is known here, by the low byte of `e_flags`.
const NAMED_ONLY: [(u8, &str); 11] = [
    (0x20, "gfx600"),
    (0x21, "gfx601"),
    (0x3a, "gfx602"),
    (0x22, "gfx700"),
    (0x23, "gfx701"),
    (0x24, "gfx702"),
    (0x25, "gfx703"),
    (0x26, "gfx704"),
    (0x3b, "gfx705"),
    (0x50, "gfx1310"),
    (0x63, "gfx13-generic"),
];

/// Each generic target, and the processors that run its code.
const GENERICS: [(&str, &str); 9] = [
    ("gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"),
    ("gfx9-4-generic", "gfx942 gfx950"),
    ("gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"),
    ("gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"),
    ("gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1154"),
    ("gfx11-7-generic", "gfx1170 gfx1171 gfx1172"),
    ("gfx12-generic", "gfx1200 gfx1201"),
    ("gfx12-5-generic", "gfx1250 gfx1251"),
    ("gfx13-generic", "gfx1310"),
];

impl Processor {
    /// Finds a processor by its name or by a target id such as `gfx90a:xnack+`.
    /// The error says what to write instead.
    pub fn named(target: &str) -> Result<&'static Self, String> {
        let name = processor_name(target);
        PROCESSORS.iter().find(|processor| processor.name == name).ok_or_else(|| {
            let help = did_you_mean(name, PROCESSORS.iter().map(|processor| processor.name));
            format!("unknown GPU target `{name}`; {help}")
        })
    }

    /// The name that Tensile writes as `[9, 0, 10]`, whether or not such a processor exists.
    pub fn name_of_isa([major, minor, step]: [u8; 3]) -> String {
        format!("gfx{major}{minor:x}{step:x}")
    }

    /// Such as `[9, 0, 10]` for gfx90a. A generic target has none.
    pub fn isa(&self) -> Option<[u8; 3]> {
        let (family, rest) = self.name.split_at(family_name(self.name).len());
        let digit = |at| u8::from_str_radix(rest.get(at..=at)?, 16).ok();
        let isa = [family.strip_prefix("gfx")?.parse().ok()?, digit(0)?, digit(1)?];
        (rest.len() == 2).then_some(isa)
    }

    /// The first LLVM that knows the processor. An older one may crash on its code.
    pub fn first_llvm(&self) -> u32 {
        match (self.name, self.family) {
            ("gfx1154" | "gfx1170" | "gfx1171" | "gfx1172", _) => 23,
            ("gfx11-7-generic" | "gfx12-5-generic", _) => 23,
            (_, Family::Gfx1250) => 22,
            ("gfx9-4-generic" | "gfx1153", _) | (_, Family::Gfx950) => 20,
            (name, _) if name.ends_with("generic") || name == "gfx1152" => 19,
            (_, Family::Gfx12) => 18,
            ("gfx1150" | "gfx1151", _) | (_, Family::Gfx942) => 17,
            ("gfx1036", _) | (_, Family::Gfx11) => 15,
            _ => 13,
        }
    }

    pub fn from_machine(machine: u8) -> Option<&'static Self> {
        PROCESSORS.iter().find(|processor| processor.machine == machine)
    }

    pub fn has_agprs(&self) -> bool {
        self.family.has_unified_registers() || self.name == "gfx908"
    }

    /// The default comes first.
    pub fn wave_sizes(&self) -> &'static [u32] {
        match self.family {
            Family::Gfx1250 => &[32],
            family if family >= Family::Gfx10_1 => &[32, 64],
            _ => &[64],
        }
    }

    pub fn max_waves_per_simd(&self) -> u32 {
        match self.family {
            Family::Gfx8 | Family::Gfx9 => 10,
            Family::Gfx90a | Family::Gfx942 | Family::Gfx950 => 8,
            Family::Gfx10_1 => 20,
            Family::Gfx10_3 | Family::Gfx11 | Family::Gfx12 | Family::Gfx1250 => 16,
        }
    }

    pub fn vgpr_file(&self, wave_size: u32) -> VgprFile {
        let (size, granule, descriptor_granule) = match self.family {
            Family::Gfx8 | Family::Gfx9 => (256, 4, 4),
            Family::Gfx90a | Family::Gfx942 | Family::Gfx950 => (512, 8, 8),
            Family::Gfx10_1 => (1024, 8, 8),
            Family::Gfx1250 => (1024, 16, 16),
            _ if self.large_vgpr_file => (1536, 24, 8),
            _ => (1024, 16, 8),
        };
        // The SIMDs of gfx10 and later have 32 lanes, so a wave of 64 takes two registers for one.
        let halves = if self.family >= Family::Gfx10_1 && wave_size == 64 { 2 } else { 1 };
        VgprFile {
            size: size / halves,
            granule: granule / halves,
            descriptor_granule: descriptor_granule / halves,
        }
    }

    /// The LDS of one compute unit, which is also the most that a work-group can have.
    pub fn lds_bytes(&self) -> u32 {
        match self.family {
            Family::Gfx950 => 160 << 10,
            Family::Gfx1250 => 320 << 10,
            _ => 64 << 10,
        }
    }

    /// A work-group is given a multiple of this many bytes of LDS.
    pub fn lds_granule(&self) -> u32 {
        match self.family {
            Family::Gfx950 => 1280,
            Family::Gfx1250 => 2048,
            Family::Gfx10_3 | Family::Gfx11 | Family::Gfx12 => 1024,
            _ => 512,
        }
    }

    pub fn simds_per_compute_unit(&self) -> u32 {
        if self.family.has_wgp_mode() { 2 } else { 4 }
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A processor with the features that code for it is built with, such as `gfx90a:xnack-`.
#[derive(Clone, Debug)]
pub struct Target {
    pub id: String,
    pub processor: &'static Processor,
}

impl From<&'static Processor> for Target {
    fn from(processor: &'static Processor) -> Self {
        Self { id: processor.name.to_owned(), processor }
    }
}

impl std::str::FromStr for Target {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        const FEATURES: [&str; 4] = ["xnack+", "xnack-", "sramecc+", "sramecc-"];
        match id.split(':').skip(1).find(|feature| !FEATURES.contains(feature)) {
            Some(feature) => Err(format!("unknown feature `{feature}`; write `xnack+`, say")),
            None => Ok(Self { id: id.to_owned(), processor: Processor::named(id)? }),
        }
    }
}

/// `gfx90a` for the target id `gfx90a:xnack-`.
pub fn processor_name(target: &str) -> &str {
    target.split_once(':').map_or(target, |(name, _features)| name)
}

/// `gfx9` for gfx942, and `gfx11` for a folder such as gfx115x or gfx1151_old.
pub fn family_name(name: &str) -> &str {
    let chip = name.split(['_', '-']).next().unwrap_or_default();
    &chip[..chip.floor_char_boundary(chip.len().saturating_sub(2))]
}

/// The processor that the low byte of an ELF header's `e_flags` stands for.
pub fn machine_name(machine: u8) -> Option<&'static str> {
    let named_only = NAMED_ONLY.iter().find(|row| row.0 == machine).map(|row| row.1);
    Processor::from_machine(machine).map(|processor| processor.name).or(named_only)
}

/// Whether code built for `target` would run on `wanted`. A feature that either leaves out may be
/// on or off.
pub fn is_selected_by(target: &str, wanted: &str) -> bool {
    let generic = GENERICS.iter().find(|(generic, _)| *generic == processor_name(target));
    wanted.split(':').all(|part| {
        let is_open = ["xnack", "sramecc"].into_iter().any(|feature| {
            part.strip_suffix(['+', '-']) == Some(feature) && !target.contains(feature)
        });
        is_open
            || target.split(':').any(|own| own == part)
            || generic.is_some_and(|(_, members)| members.split(' ').any(|member| member == part))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_machine_numbers_each_find_their_processor() {
        for processor in PROCESSORS {
            assert_eq!(Processor::named(processor.name), Ok(processor));
            assert_eq!(Processor::from_machine(processor.machine), Some(processor));
        }
        assert_eq!(Processor::named("gfx90a:xnack+").unwrap().family, Family::Gfx90a);
        let isa = |name| Processor::named(name).unwrap().isa();
        assert_eq!(
            ["gfx90a", "gfx1201", "gfx11-generic"].map(isa),
            [Some([9, 0, 10]), Some([12, 0, 1]), None]
        );
        assert_eq!(Processor::name_of_isa([9, 0, 10]), "gfx90a");
        assert!(Processor::named("gfx9420").unwrap_err().contains("`gfx942`"));
    }

    #[test]
    fn a_target_selects_the_code_that_would_run_on_it() {
        for (target, wanted, runs) in [
            ("gfx942", "gfx942:sramecc+:xnack-", true),
            ("gfx90a:xnack+", "gfx90a", true),
            ("gfx90a:xnack+", "gfx90a:xnack-", false),
            ("gfx9-4-generic:xnack-", "gfx950:xnack-", true),
            ("gfx11-generic", "gfx1100", true),
            ("gfx11-generic", "gfx1170", false),
            ("gfx9-generic", "gfx908", false),
            ("gfx1100", "gfx11-generic", false),
        ] {
            assert_eq!(is_selected_by(target, wanted), runs, "{target} on {wanted}");
        }
    }
}
