//! Reads options from JavaScript, and refuses names that they do not have.
//!
//! `serde_wasm_bindgen` does not serve here. It asks an object only for a struct's own fields, so it never sees a
//! misspelt one, and its messages link Rust's float formatting into the first download.

use std::fmt::Display;

use js_sys::{Array, JSON, Object, Reflect, Symbol};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeOwned, Deserializer, Error as _, Expected, IntoDeserializer, Unexpected, Visitor,
};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::error::named;

/// `options` as their Rust type, or a `TypeError`.
pub(super) fn parse<T: Tsify + DeserializeOwned>(options: &Ts<T>) -> Result<T, JsValue> {
    from_js(options.js_value())
}

/// The same for a value without a TypeScript type.
pub(super) fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    T::deserialize(Strict(value)).map_err(|error| named("TypeError", &error))
}

#[derive(Debug, thiserror::Error)]
enum Invalid {
    /// A value is of the wrong type or size. [`Strict::blame`] adds the value.
    #[error("Invalid options: expected {0}")]
    Expected(String),
    #[error("Invalid options: {0}")]
    Because(String),
}

impl de::Error for Invalid {
    fn custom<T: Display>(reason: T) -> Self {
        Self::Because(reason.to_string())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::Expected(expected.to_string())
    }

    fn invalid_value(unexpected: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(unexpected, expected)
    }
}

struct Strict(JsValue);

/// A JavaScript value in serde's terms.
enum Content {
    Nothing,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    /// Those of an array, a typed array or a set.
    Items(Vec<Strict>),
    Entries(Vec<(Strict, Strict)>),
}

type Names = &'static [&'static str];

impl Strict {
    /// `None` for a function, a symbol or a `BigInt`.
    fn content(&self) -> Option<Content> {
        let value = &self.0;
        if value.is_null_or_undefined() {
            Some(Content::Nothing)
        } else if let Some(number) = value.as_f64() {
            let whole = number as i64;
            Some(if whole as f64 == number { Content::Integer(whole) } else { Content::Float(number) })
        } else if !value.is_object() {
            value.as_bool().map(Content::Boolean).or_else(|| value.as_string().map(Content::Text))
        } else if Symbol::iterator().js_in(value) {
            Some(Content::Items(Array::from(value).into_iter().map(Self).collect()))
        } else {
            let entry = |key: JsValue| Some((Self(key.clone()), self.get(&key)?));
            Some(Content::Entries(
                Object::keys(value.unchecked_ref::<Object>()).into_iter().filter_map(entry).collect(),
            ))
        }
    }

    fn get(&self, key: &JsValue) -> Option<Self> {
        Reflect::get(&self.0, key).ok().filter(|value| !value.is_undefined()).map(Self)
    }

    /// Those of `fields` that have a value, which may come from a getter, as a `DOMRect`'s do.
    fn fields(&self, fields: Names) -> Result<Vec<(&'static str, Self)>, Invalid> {
        let Some(Content::Entries(entries)) = self.content() else {
            return Err(self.blame(Invalid::Expected("an object".into())));
        };
        let mut names = entries.iter().filter_map(|(name, _)| name.0.as_string());
        match names.find(|name| !fields.contains(&name.as_str())) {
            Some(name) => Err(Invalid::unknown_field(&name, fields)),
            None => Ok(fields.iter().filter_map(|&name| Some((name, self.get(&name.into())?))).collect()),
        }
    }

    fn blame(&self, error: Invalid) -> Invalid {
        let Invalid::Expected(expected) = error else { return error };
        let json = JSON::stringify(&self.0).ok().and_then(|json| json.as_string());
        let given = json.or_else(|| self.0.js_typeof().as_string()).unwrap_or_default();
        Invalid::Because(format!("expected {expected}, not {given:.80}"))
    }
}

impl IntoDeserializer<'_, Invalid> for Strict {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Strict {
    type Error = Invalid;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Invalid> {
        match self.content() {
            Some(Content::Nothing) => visitor.visit_unit(),
            Some(Content::Boolean(boolean)) => visitor.visit_bool(boolean),
            Some(Content::Integer(integer)) => visitor.visit_i64(integer),
            Some(Content::Float(float)) => visitor.visit_f64(float),
            Some(Content::Text(text)) => visitor.visit_string(text),
            Some(Content::Items(items)) => SeqDeserializer::new(items.into_iter()).deserialize_any(visitor),
            Some(Content::Entries(entries)) => visitor.visit_map(MapDeserializer::new(entries.into_iter())),
            None => Err(Invalid::invalid_type(Unexpected::Unit, &visitor)),
        }
        .map_err(|error| self.blame(error))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Invalid> {
        visitor.visit_map(MapDeserializer::new(self.fields(fields)?.into_iter()))
    }

    /// Options have only enums without data, which are given by name.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: Names,
        visitor: V,
    ) -> Result<V::Value, Invalid> {
        let name = self.0.as_string().ok_or_else(|| self.blame(Invalid::Expected("a name".into())))?;
        visitor.visit_enum(name.as_str().into_deserializer())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Invalid> {
        if self.0.is_null_or_undefined() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Invalid> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map identifier ignored_any
    }
}
