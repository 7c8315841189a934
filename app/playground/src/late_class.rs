//! Classes for JavaScript whose code stays out of the first download.

/// Exports these methods of `$inner` as the class `$class`, and converts `$inner` to a `JsValue` of it.
///
/// All that an export calls directly is in the first download. Behind a trait object, a method goes with the code that
/// makes the object instead.
macro_rules! late_class {
    ($class:ident($inner:ty) { $($js:ident: $method:ident($($name:ident: $type:ty),*) $(-> $result:ty)?;)+ }) => {
        trait Methods {
            $(fn $method(&self, $($name: $type),*) $(-> $result)?;)+
        }

        impl Methods for $inner {
            $(fn $method(&self, $($name: $type),*) $(-> $result)? {
                <$inner>::$method(self, $($name),*)
            })+
        }

        #[wasm_bindgen]
        pub struct $class(Box<dyn Methods>);

        #[wasm_bindgen]
        impl $class {
            $(#[wasm_bindgen(js_name = $js)]
            pub fn $method(&self, $($name: $type),*) $(-> $result)? {
                self.0.$method($($name),*)
            })+
        }

        impl From<$inner> for JsValue {
            fn from(inner: $inner) -> Self {
                $class(Box::new(inner)).into()
            }
        }
    };
}

pub(crate) use late_class;
